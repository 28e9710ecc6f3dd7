package demo

import java.security.Principal
import org.springframework.http.HttpStatus
import org.springframework.web.bind.annotation.*
import org.springframework.web.server.ResponseStatusException

data class Note(val owner: String)

@RestController
@RequestMapping("/notes")
class Notes {
    @GetMapping
    fun list() = "ok"

    @PostMapping
    fun add() = "ok"

    @GetMapping("/{id}")
    fun one(@PathVariable id: Long, user: Principal): Note {
        require(id > 0) { "bad id" }
        val note = Note("ann")
        if (note.owner != user.name) throw ResponseStatusException(HttpStatus.NOT_FOUND)
        return note
    }
}

@RestController
class Misc {
    @GetMapping(value = ["/open/health", "/ops/stats"])
    fun health() = "ok"

    @IsAdmin
    @GetMapping("/open/cache")
    fun cache() = "ok"
}
