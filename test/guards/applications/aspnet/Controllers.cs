using Microsoft.AspNetCore.Authorization;
using Microsoft.AspNetCore.Mvc;

public record Note(string Owner);

[ApiController, Authorize, Route("api/[controller]")]
public abstract class ApiBase : ControllerBase { }

public class NotesController : ApiBase
{
    [HttpGet, AllowAnonymous] public string List() => "ok";
    [HttpGet("{id:int}")]
    public IActionResult One(int id)
    {
        if (id < 0) return BadRequest();
        var note = new Note("ann");
        if (note.Owner != User.Identity.Name) return NotFound();
        return Ok(note);
    }
    [HttpDelete("{id}"), Authorize(Roles = "Admin")] public string Remove(int id) => "ok";
    [HttpPost("~/import"), AllowAnonymous, Keyed] public string Import() => "ok";
}

[AllowAnonymous, Route("[controller]/[action]")]
public class HomeController : ControllerBase
{
    [HttpGet] public string AboutAsync() => "ok";
    [HttpGet, Authorize] public string Private() => "ok";
}
