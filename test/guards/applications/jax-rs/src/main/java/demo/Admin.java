package demo;

import jakarta.annotation.security.*;
import jakarta.ws.rs.*;

@Path("/admin") @RolesAllowed("admin")
public class Admin {
  @GET @Path("stats") public String stats() { return "ok"; }
  @GET @Path("ping") @PermitAll public String ping() { return "ok"; }
  @GET @Path("keyed") @PermitAll @Keyed public String keyed() { return "ok"; }
}
