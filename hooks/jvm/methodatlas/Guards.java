package methodatlas;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** What switched code calls. It notes what each guard does, and lets through where a file says so. */
@SuppressWarnings("unchecked")
public final class Guards {
  static final String TRIAL = System.getenv("METHODATLAS_TRIAL");
  static final String FOLDER = TRIAL != null ? TRIAL : System.getenv("METHODATLAS_WATCH");
  static final String PROCESS = ManagementFactory.getRuntimeMXBean().getName().split("@")[0];
  /** Where a listener says when a test begins, a guard that lets through is noted once a test. */
  static volatile Set<Integer> passedInTest;

  private static final AtomicInteger REFUSALS = new AtomicInteger();
  private static final Map<String, AtomicInteger> ENTRIES = new ConcurrentHashMap<>();
  private static OutputStream journal;

  private Guards() {}

  public interface Call<T, E extends Throwable> {
    T call() throws E;
  }

  static synchronized void note(String kind, Object what) {
    try {
      if (journal == null && FOLDER != null) journal = new FileOutputStream(FOLDER + "/journal", true);
      if (journal != null) journal.write((PROCESS + " " + kind + " " + what + "\n").getBytes(StandardCharsets.UTF_8));
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  /** The step of the trial, and which entries into this guard it lets through. */
  private static List<String> switchedOff(int guard) {
    try {
      String text = TRIAL == null ? "" : new String(Files.readAllBytes(Paths.get(TRIAL, "off")), StandardCharsets.UTF_8);
      List<String> words = Arrays.asList(text.split(" "));
      return words.size() > 2 && words.get(1).equals(String.valueOf(guard)) ? words : Collections.<String>emptyList();
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  public static boolean reached(int guard) {
    Set<Integer> passed = passedInTest;
    if (passed == null || passed.add(guard)) note("p", guard);
    return true;
  }

  public static boolean refuses(int guard) {
    boolean isOff = !switchedOff(guard).isEmpty();
    if (!isOff) REFUSALS.incrementAndGet();
    note(isOff ? "l" : "r", guard);
    return !isOff;
  }

  /** It has refused, and the code behind it cannot run without it. */
  public static void stuck(int guard) {
    note("a", guard);
  }

  public static <T> T given(int guard, T value) {
    if (value == null) stuck(guard);
    else reached(guard);
    return value;
  }

  public static boolean condition(int guard, boolean refusesIf, boolean value) {
    if (value == refusesIf) return refuses(guard) == refusesIf;
    reached(guard);
    return value;
  }

  public static boolean allows(int guard, Object decision) {
    boolean isGranted = decision instanceof Boolean ? (Boolean) decision : decision == null || (Boolean) ask(decision, "isGranted");
    return condition(guard, false, isGranted);
  }

  public static int refusals() {
    return REFUSALS.get();
  }

  /** A call that has not thrown may have refused in some other way. */
  public static void returned(int guard, int refusalsBefore) {
    if (refusals() == refusalsBefore) reached(guard);
    else stuck(guard);
  }

  public static <T, E extends Throwable> T call(int guard, Call<T, E> call) throws E {
    int before = refusals();
    try {
      T value = call.call();
      returned(guard, before);
      return value;
    } catch (Exception error) {
      if (refuses(guard)) throw error;
      return null;
    }
  }

  /** A guard around a handler has answered by the time that it is seen to refuse, so a trial skips it. */
  public static boolean isSkipped(int guard) {
    List<String> words = switchedOff(guard);
    boolean isOff = false;
    if (!words.isEmpty()) {
      int entry = ENTRIES.computeIfAbsent(words.get(0), step -> new AtomicInteger()).getAndIncrement();
      isOff = words.get(2).equals("*") || words.subList(2, words.size()).contains(String.valueOf(entry));
    }
    note(isOff ? "l" : "e", guard);
    return isOff;
  }

  /** Takes the value of a condition that was not skipped. */
  public static boolean answered(int guard, boolean refusesIf, boolean value) {
    if (value != refusesIf) note("o", guard);
    return value;
  }

  /** Takes a servlet filter or one of Spring's interceptors. */
  public static <T> T middleware(int guard, Class<T> type, T middleware) {
    return proxy(type, (self, method, args) -> {
      if (method.getName().equals("preHandle")) {
        if (isSkipped(guard)) return true;
        Object goesOn = invoke(middleware, method, args);
        if ((Boolean) goesOn) note("o", guard);
        return goesOn;
      }
      if (!method.getName().equals("doFilter")) return invoke(middleware, method, args);
      Class<?> chainType = method.getParameterTypes()[2];
      Object chain = args[2];
      if (isSkipped(guard)) return invoke(chain, chainType.getMethods()[0], args[0], args[1]);
      boolean[] hasGoneOn = {false};
      invoke(middleware, method, args[0], args[1], proxy(chainType, (link, next, passed) -> {
        if (next.getName().equals("doFilter")) {
          hasGoneOn[0] = true;
          note("o", guard);
        }
        return invoke(chain, next, passed);
      }));
      if (!hasGoneOn[0] && (Integer) ask(args[1], "getStatus") < 300) stuck(guard);
      return null;
    });
  }

  /** Takes one of Spring Security's authorization managers, or its list of rules to which one was just added. */
  public static <T> T rule(int guard, T rule) {
    try {
      Class<Object> type = (Class<Object>) rule.getClass().getClassLoader().loadClass("org.springframework.security.authorization.AuthorizationManager");
      if (type.isInstance(rule)) return (T) manager(guard, type, rule, Collections.emptyList(), 0);
      List<Object> entries = (List<Object>) field(field(rule, "managerBuilder"), "mappings");
      Object last = entries.get(entries.size() - 1);
      Object manager = manager(guard, type, ask(last, "getEntry"), entries, entries.size());
      entries.set(entries.size() - 1, last.getClass().getConstructors()[0].newInstance(ask(last, "getRequestMatcher"), manager));
    } catch (ReflectiveOperationException | RuntimeException error) {
      note("s", guard);
    }
    return rule;
  }

  /** The rules from `later` on come after this one. */
  private static Object manager(int guard, Class<Object> type, Object manager, List<Object> rules, int later) {
    return proxy(type, (self, method, args) -> {
      Object decision = invoke(manager, method, args);
      if (!method.getName().matches("check|authorize") || decision == null || !allows(guard, decision)) return decision;
      if ((Boolean) ask(decision, "isGranted")) return decision;
      // An anonymous request shows nothing of a role, where it would be refused without this rule too.
      Object next = asksOnlySignIn(manager) ? null : managerFor(args[1], rules.subList(later, rules.size()));
      if (asksOnlySignIn(next)) return invoke(next, method, args);
      Class<?> granted = type.getClassLoader().loadClass(type.getName().replace("Manager", "Decision"));
      return granted.getConstructor(boolean.class).newInstance(true);
    });
  }

  /** By its text, as it may stand behind a switch. */
  private static boolean asksOnlySignIn(Object manager) {
    return String.valueOf(manager).matches("[\\w.]*AuthenticatedAuthorizationManager\\b.*");
  }

  /** That of the first of these rules that matches the request. */
  private static Object managerFor(Object context, List<Object> rules) throws Throwable {
    for (Object rule : rules) {
      Class<?> matcher = rule.getClass().getMethod("getRequestMatcher").getReturnType();
      Object request = ask(context, "getRequest");
      Method matches = matcher.getMethod("matches", context.getClass().getMethod("getRequest").getReturnType());
      if ((Boolean) invoke(ask(rule, "getRequestMatcher"), matches, request)) return ask(rule, "getEntry");
    }
    return null;
  }

  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return (T) Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (self, method, args) ->
        method.getName().equals("equals") ? self == args[0] : handler.invoke(self, method, args));
  }

  private static Object invoke(Object target, Method method, Object... args) throws Throwable {
    try {
      return method.invoke(target, args);
    } catch (InvocationTargetException thrown) {
      throw thrown.getCause();
    }
  }

  private static Object field(Object target, String name) throws ReflectiveOperationException {
    Field field = target.getClass().getDeclaredField(name);
    field.setAccessible(true);
    return field.get(target);
  }

  /** Calls a method of a library that this class is not compiled against. */
  static Object ask(Object target, String name) {
    try {
      Method method = target.getClass().getMethod(name);
      method.setAccessible(true);
      return method.invoke(target);
    } catch (ReflectiveOperationException error) {
      throw new IllegalStateException(error);
    }
  }
}
