package methodatlas;

import java.io.InputStream;
import java.lang.reflect.Array;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Collections;
import java.util.List;
import java.util.Properties;

/** Runs the steps of a plan, each by itself. What a framework caches, such as Spring's contexts, is kept between them. */
public final class Trials {
  private Trials() {}

  private static Class<?> junit(String name) throws ClassNotFoundException {
    return Class.forName("org.junit.platform." + name);
  }

  private static void switchOff(String text) throws Exception {
    Files.write(Paths.get(Guards.TRIAL, "off"), text.getBytes(StandardCharsets.UTF_8));
  }

  public static void main(String[] args) throws Exception {
    Properties recorded = new Properties();
    try (InputStream in = Files.newInputStream(Paths.get(args[0]))) {
      recorded.load(in);
    }
    recorded.forEach(System.getProperties()::putIfAbsent);
    System.setProperty("junit.platform.reporting.open.xml.enabled", "false");

    // The first line is for the time between steps, and two follow for each step.
    List<String> plan = Files.readAllLines(Paths.get(Guards.TRIAL, "plan.txt"));
    Object launcher = junit("launcher.core.LauncherFactory").getMethod("create").invoke(null);
    Object listeners = Array.newInstance(junit("launcher.TestExecutionListener"), 0);
    Class<?> builders = junit("launcher.core.LauncherDiscoveryRequestBuilder");
    for (int step = 0; 2 * step + 2 < plan.size(); step++) {
      Object selector = junit("engine.discovery.DiscoverySelectors").getMethod("selectUniqueId", String.class).invoke(null, plan.get(2 * step + 1));
      Object builder = builders.getMethod("request").invoke(null);
      builders.getMethod("selectors", List.class).invoke(builder, Collections.singletonList(selector));
      Journal.step = step;
      Guards.note("B", "{\"step\":" + step + "}");
      switchOff(plan.get(2 * step + 2));
      junit("launcher.Launcher").getMethod("execute", junit("launcher.LauncherDiscoveryRequest"), listeners.getClass())
          .invoke(launcher, builders.getMethod("build").invoke(builder), listeners);
      switchOff(plan.get(0));
    }
    System.exit(0);
  }
}
