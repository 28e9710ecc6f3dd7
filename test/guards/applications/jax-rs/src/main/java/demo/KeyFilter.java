package demo;

import jakarta.ws.rs.NameBinding;
import jakarta.ws.rs.container.*;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.Provider;
import java.lang.annotation.*;

@NameBinding @Retention(RetentionPolicy.RUNTIME) @interface Keyed {}

@Provider @Keyed
public class KeyFilter implements ContainerRequestFilter {
  public void filter(ContainerRequestContext ctx) {
    if (!"k".equals(ctx.getHeaderString("X-Key"))) ctx.abortWith(Response.status(Response.Status.UNAUTHORIZED).build());
  }
}
