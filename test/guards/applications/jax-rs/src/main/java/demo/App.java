package demo;

import jakarta.ws.rs.ApplicationPath;
import org.glassfish.jersey.server.ResourceConfig;
import org.glassfish.jersey.server.filter.RolesAllowedDynamicFeature;

@ApplicationPath("api")
public class App extends ResourceConfig {
  public App() { super(Notes.class, Admin.class, KeyFilter.class, RolesAllowedDynamicFeature.class); }
}
