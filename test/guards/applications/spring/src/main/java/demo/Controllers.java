package demo;

import java.security.Principal;
import org.springframework.http.ResponseEntity;
import org.springframework.security.access.annotation.Secured;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.web.bind.annotation.*;

record Note(String owner) {}

@RestController
@RequestMapping("/notes")
class Notes {
  @GetMapping public String list() { return "ok"; }
  @PostMapping public String add() { return "ok"; }
  @GetMapping("/{id}")
  public ResponseEntity<Note> one(@PathVariable long id, Principal user) {
    if (id < 0) return ResponseEntity.badRequest().build();
    Note note = new Note("ann");
    if (!note.owner().equals(user.getName())) return ResponseEntity.notFound().build();
    return ResponseEntity.ok(note);
  }
}

@RestController
class Misc {
  @GetMapping({"/health", "/ops/stats"}) public String health() { return "ok"; }
  @GetMapping("/hooks/ping") public String ping() { return "ok"; }
  @RequestMapping(path = "/hooks/run", method = RequestMethod.GET) public String run() { return "ok"; }
  @PreAuthorize("hasRole('ADMIN')") @DeleteMapping("/open/cache") public String clear() { return "ok"; }
  @PreAuthorize("permitAll()") @GetMapping("/open/news") public String news() { return "ok"; }
  @Secured("ROLE_ADMIN") @GetMapping("/open/legacy") public String legacy() { return "ok"; }
  @PreAuthorize("permitAll()") @GetMapping("/about") public String about() { return "ok"; }
}
