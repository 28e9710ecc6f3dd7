package methodatlas;

import java.io.File;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.jar.JarFile;

/** Stands first on the line with which a script starts Gradle. It starts what the rest of the line names, with our init script. */
public final class GradleLauncher {
  private GradleLauncher() {}

  public static void main(String[] line) throws Throwable {
    List<String> rest = new ArrayList<>(Arrays.asList(line));
    String classPath = "";
    String main = null;
    while (main == null) {
      String word = rest.remove(0);
      if (word.startsWith("-D")) {
        String[] property = word.substring(2).split("=", 2);
        System.setProperty(property[0], property.length > 1 ? property[1] : "");
      } else if (word.equals("-classpath") || word.equals("-cp")) {
        classPath = rest.remove(0);
      } else if (word.equals("-jar")) {
        classPath = rest.remove(0);
        try (JarFile jar = new JarFile(classPath)) {
          main = jar.getManifest().getMainAttributes().getValue("Main-Class");
        }
      } else if (!word.startsWith("-")) {
        main = word;
      }
    }
    // A build that a test starts is a part of that test.
    if (System.getenv("METHODATLAS_RUNNER") == null) {
      for (String script : System.getProperty("methodatlas.script").split(File.pathSeparator)) {
        rest.addAll(0, Arrays.asList("--init-script", script));
      }
    }
    System.clearProperty("methodatlas.script");
    System.setProperty("java.class.path", classPath);

    List<URL> urls = new ArrayList<>();
    for (String entry : classPath.split(File.pathSeparator)) {
      urls.add(new File(entry).toURI().toURL());
    }
    ClassLoader loader = new URLClassLoader(urls.toArray(new URL[0]), ClassLoader.getSystemClassLoader());
    Thread.currentThread().setContextClassLoader(loader);
    try {
      loader.loadClass(main).getMethod("main", String[].class).invoke(null, (Object) rest.toArray(new String[0]));
    } catch (InvocationTargetException thrown) {
      throw thrown.getCause();
    }
  }
}
