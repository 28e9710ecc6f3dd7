package methodatlas;

import static methodatlas.Guards.ask;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.JarFile;
import java.util.stream.Collectors;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;

/** The JUnit Platform finds this on the class path. It notes in the journal when each test begins and ends. */
public final class Journal implements TestExecutionListener {
  static volatile Integer step;
  private static String launch;
  /** The name of the class around each test or container. */
  private final Map<Object, String> classes = new ConcurrentHashMap<>();

  public Journal() {}

  static String json(Object value) {
    if (value == null || value instanceof Number) return String.valueOf(value);
    StringBuilder text = new StringBuilder("\"");
    for (char each : value.toString().toCharArray()) {
      text.append(each < ' ' || each > '~' || each == '"' || each == '\\' ? String.format("\\u%04x", (int) each) : each);
    }
    return text.append('"').toString();
  }

  private static String object(Object... parts) {
    List<String> members = new ArrayList<>();
    for (int at = 0; at < parts.length; at += 2) members.add(json(parts[at]) + ":" + json(parts[at + 1]));
    return "{" + String.join(",", members) + "}";
  }

  /** Surefire starts the tests from a jar that only lists the class path, and deletes that. */
  private static String classPath() throws IOException {
    Set<String> entries = new LinkedHashSet<>(Arrays.asList(System.getProperty("java.class.path").split(File.pathSeparator)));
    for (String real : System.getProperty("surefire.real.class.path", "").split(File.pathSeparator)) {
      if (!real.contains("surefirebooter")) {
        entries.add(real);
        continue;
      }
      try (JarFile jar = new JarFile(real)) {
        for (String entry : jar.getManifest().getMainAttributes().getValue("Class-Path").split(" ")) {
          entries.add(new File(new File(real).toURI().resolve(entry)).getPath());
        }
      }
    }
    entries.remove("");
    return String.join(File.pathSeparator, entries);
  }

  /** Writes down how to start these tests again without the build tool. */
  private static synchronized String launch() throws IOException {
    if (launch != null || Guards.TRIAL != null) return launch;
    String classPath = classPath();
    String folder = System.getProperty("user.dir");
    launch = "jvm-" + Integer.toHexString((folder + classPath + System.getProperty("spring.profiles.active")).hashCode());
    String base = Guards.FOLDER + "/launch-" + launch;
    Properties properties = new Properties();
    for (String name : System.getProperties().stringPropertyNames()) properties.put(name, System.getProperty(name));
    try (OutputStream out = Files.newOutputStream(Paths.get(base + ".properties"))) {
      properties.store(out, null);
    }
    List<String> command = new ArrayList<>();
    command.add(System.getProperty("java.home") + "/bin/java");
    for (String each : ManagementFactory.getRuntimeMXBean().getInputArguments()) {
      if (!each.matches("-javaagent:.*jacoco.*|.*org\\.gradle\\..*|-agentlib:jdwp.*")) command.add(each);
    }
    // A trial is too short to repay the optimising compiler.
    command.addAll(Arrays.asList("-XX:TieredStopAtLevel=1", "methodatlas.Trials", base + ".properties"));
    List<Object> environment = new ArrayList<>();
    System.getenv().forEach((name, value) -> environment.addAll(Arrays.asList(name, value)));
    environment.addAll(Arrays.asList("CLASSPATH", classPath));
    String text = "{\"command\":" + command.stream().map(Journal::json).collect(Collectors.toList())
        + ",\"cwd\":" + json(folder) + ",\"env\":" + object(environment.toArray()) + "}";
    Files.write(Paths.get(base + ".json"), text.getBytes(StandardCharsets.UTF_8));
    return launch;
  }

  public void executionStarted(TestIdentifier test) {
    Object key = ask(test, "getUniqueId");
    Object source = ((Optional<?>) ask(test, "getSource")).orElse(null);
    String outer = ((Optional<?>) ask(test, "getParentId")).map(classes::get).orElse(null);
    String name = source != null && source.getClass().getSimpleName().equals("ClassSource") ? (String) ask(source, "getClassName") : outer;
    if (name == null || Guards.FOLDER == null) return;
    classes.put(key, name);
    try {
      String group = name.split("\\$")[0];
      if (outer == null) Guards.note("G", object("group", group, "launch", launch()));
      if (!(Boolean) ask(test, "isTest")) return;
      Guards.passedInTest = ConcurrentHashMap.newKeySet();
      Guards.note("S", object("key", key, "group", group, "launch", launch(), "runner", "jvm", "step", step, "at", System.nanoTime() / 1000000,
          "className", name, "name", ask(test, "getLegacyReportingName"), "folder", System.getProperty("user.dir")));
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    if (!(Boolean) ask(test, "isTest")) return;
    String status = ask(result, "getStatus").toString();
    Guards.passedInTest = null;
    Guards.note("E", object("key", ask(test, "getUniqueId"), "at", System.nanoTime() / 1000000,
        "status", status.equals("SUCCESSFUL") ? "passed" : status.equals("FAILED") ? "failed" : "skipped",
        "message", ((Optional<?>) ask(result, "getThrowable")).orElse(null)));
  }
}
