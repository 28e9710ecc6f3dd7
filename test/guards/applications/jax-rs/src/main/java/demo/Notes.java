package demo;

import jakarta.annotation.security.*;
import jakarta.ws.rs.*;
import jakarta.ws.rs.core.*;

@Path("notes")
public class Notes {
  record Note(String owner) {}

  @GET public String list() { return "ok"; }
  @POST @Keyed public String add() { return "ok"; }
  @GET @Path("{id}") @RolesAllowed("user")
  public String one(@PathParam("id") long id, @Context SecurityContext sc) {
    if (id < 0) throw new BadRequestException();
    Note note = new Note("ann");
    if (!note.owner().equals(sc.getUserPrincipal().getName())) throw new NotFoundException();
    return "ok";
  }
  @DELETE @Path("{id}") @DenyAll public String remove() { return "ok"; }
  @Path("{id}/comments") public Comments comments() { return new Comments(); }

  public static class Comments {
    @GET public String list() { return "ok"; }
  }
}
