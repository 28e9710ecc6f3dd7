import { readdirSync } from 'node:fs';
import { afterAll, describe, expect, it } from 'vitest';
import { Project } from '../support/project.ts';
import { ownGradleDaemons, program } from '../support/toolchains.ts';
import { committed, expectStates, prove, statusesOf } from '../support/watched.ts';

ownGradleDaemons();

describe.skipIf(!program('go'))('prove under go test', () => {
  it('gives each guard its state with net/http and gin, also from another package and in a program that a test starts', async () => {
    const project = await committed({
      'go.mod': 'module example.com/x\ngo 1.23\nrequire github.com/gin-gonic/gin v1.10.0\n',
      'web/web.go': `package web
import ("errors"; "net/http"; "github.com/gin-gonic/gin")
var ErrForbidden = errors.New("forbidden")
func RequireUser(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("User") == "" { // is defended
			http.Error(w, "", http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r)
	})
}
func ok(w http.ResponseWriter, r *http.Request) {}
func isOwner(w http.ResponseWriter, r *http.Request) bool {
	if r.Header.Get("User") != "owner" { // is defended
		http.Error(w, "", http.StatusForbidden)
		return false
	}
	return true
}
func own(w http.ResponseWriter, r *http.Request) {
	if !isOwner(w, r) { return } // is defended
	w.Write(nil)
}
func asked(w http.ResponseWriter, r *http.Request) {
	ok := checkOwner(w, r) // is unknown
	if !ok { return } // is unknown
	w.Write(nil)
}
func checkOwner(w http.ResponseWriter, r *http.Request) bool {
	if !isOwner(w, r) { return false } // is defended
	return true
}
func Mux() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /own", own)
	mux.HandleFunc("GET /asked", asked)
	mux.Handle("GET /a", RequireUser(http.HandlerFunc(ok))) // is defended
	mux.Handle("GET /b", RequireUser(http.HandlerFunc(ok))) // is never-refused
	mux.Handle("GET /c", RequireUser(http.HandlerFunc(ok))) // is unreached
	return mux
}
func needs(header string) gin.HandlerFunc {
	return func(c *gin.Context) {
		if c.GetHeader(header) == "" { // is defended
			c.AbortWithStatus(http.StatusForbidden)
			return
		}
		c.Next()
	}
}
func requireUser(c *gin.Context) {
	if c.GetHeader("User") == "" { // is never-refused
		c.AbortWithStatus(http.StatusUnauthorized)
		return
	}
	c.Next()
}
func signedIn(c *gin.Context) {
	requireUser(c) // is never-refused
}
func Gin() http.Handler {
	r := gin.New()
	r.Use(needs("User")) // is never-refused
	r.Use(signedIn) // is never-refused
	r.GET("/a", needs("Admin"), func(c *gin.Context) {}) // is defended
	return r
}
func Open(isAdmin bool) error {
	if !isAdmin { // is defended
		return ErrForbidden
	}
	return nil
}
`,
      'cmd/open/main.go': 'package main\nimport "example.com/x/web"\nfunc main() { print(web.Open(false) != nil) }\n',
      'e2e/all_test.go': `package e2e
import ("net/http"; "net/http/httptest"; "os/exec"; "testing"; "example.com/x/web")
func status(handler http.Handler, path, user string) int {
	request, answer := httptest.NewRequest("GET", path, nil), httptest.NewRecorder()
	request.Header.Set("User", user)
	handler.ServeHTTP(answer, request)
	return answer.Code
}
func TestMux(t *testing.T) {
	for _, row := range []struct{ path, user string; want int }{{"/a", "u", 200}, {"/a", "", 401}, {"/b", "u", 200}} {
		t.Run(row.user+row.path, func(t *testing.T) {
			t.Parallel()
			if got := status(web.Mux(), row.path, row.user); got != row.want { t.Fatalf("got %d", got) }
		})
	}
}
func TestOwn(t *testing.T) { if status(web.Mux(), "/own", "u") != 403 || status(web.Mux(), "/asked", "u") != 403 { t.Fatal("let in") } }
func TestGin(t *testing.T) { if status(web.Gin(), "/a", "u") != 403 { t.Fatal("let in") } }
func TestProgram(t *testing.T) {
	if out, _ := exec.Command("go", "run", "../cmd/open").CombinedOutput(); string(out) != "true" { t.Fatal("let in") }
}
`,
    });
    expect((await project.run('sh', ['-c', 'go mod tidy && go vet ./...'])).code).toBe(0);
    await project.commit();
    const { code, output } = await prove(project);
    expectStates(project, output);
    expect(code).toBe(0);
    expect(statusesOf(project)).toEqual({
      TestMux: 'passed',
      TestOwn: 'passed',
      TestGin: 'passed',
      TestProgram: 'passed',
    });
    expect((await project.run('git', ['status', '--short'])).stdout).toBe('');
  });
});

const dependency = (coordinates: string) =>
  coordinates.replace(
    /^([^:]*):([^:]*):?(.*)/,
    (_, group, name, version) =>
      `<dependency><groupId>${group}</groupId><artifactId>${name}</artifactId>${version && `<version>${version}</version>`}</dependency>`,
  );
const starter = (name: string) => `org.springframework.boot:spring-boot-starter-${name}`;
const module = (name: string, ...dependencies: string[]) =>
  `<project><modelVersion>4.0.0</modelVersion><parent><groupId>demo</groupId><artifactId>top</artifactId><version>1</version></parent>
  <artifactId>${name}</artifactId><dependencies>${dependencies.map(dependency).join('')}</dependencies></project>`;

describe.skipIf(!program('mvn'))('prove under Maven', () => {
  it("gives each of Spring's guards its state, with the tests in another module, and builds nothing in the project", async () => {
    const project = await committed({
      'pom.xml': `<project><modelVersion>4.0.0</modelVersion><parent><groupId>org.springframework.boot</groupId><artifactId>spring-boot-starter-parent</artifactId><version>3.5.6</version><relativePath/></parent>
        <groupId>demo</groupId><artifactId>top</artifactId><version>1</version><packaging>pom</packaging><modules><module>core</module><module>it</module></modules></project>`,
      'core/pom.xml': module('core', starter('web'), starter('security')),
      'it/pom.xml': module('it', 'demo:core:1', starter('test'), 'org.springframework.security:spring-security-test'),
      'core/src/main/java/demo/App.java': `package demo;
import jakarta.servlet.http.*;
import org.springframework.context.annotation.Bean;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.*;
@org.springframework.boot.autoconfigure.SpringBootApplication
@EnableMethodSecurity(securedEnabled = true)
public class App implements WebMvcConfigurer {
  @Bean SecurityFilterChain chain(HttpSecurity http) throws Exception {
    return http.authorizeHttpRequests(rules -> rules
        .requestMatchers("/audit/**").hasRole("AUDITOR") // is defended
        .requestMatchers("/ops/**").hasRole("OPS") // is unreached
        .requestMatchers("/bills/**").hasRole("BILLING") // is unnoticed
        .anyRequest().authenticated()) // is shadowed
      .build();
  }
  public void addInterceptors(InterceptorRegistry registry) {
    registry.addInterceptor(new KeyInterceptor()).addPathPatterns("/keyed"); // is defended
  }
}
class KeyInterceptor implements HandlerInterceptor {
  public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
    if (request.getHeader("Key") == null) { response.setStatus(401); return false; } // is defended
    return true;
  }
}`,
      'core/src/main/java/demo/Api.java': `package demo;
import java.security.Principal;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.security.access.annotation.Secured;
import org.springframework.web.bind.annotation.*;
@RestController
public class Api {
  @GetMapping("/notes/{owner}") public String notes(@PathVariable String owner, Principal user) {
    checkOwner(owner, user); // is defended
    return "notes";
  }
  private void checkOwner(String owner, Principal user) {
    if (!owner.equals(user.getName())) throw new AccessDeniedException("not yours"); // is defended
  }
  private String requireUser(String name) {
    if (name.isEmpty()) throw new AccessDeniedException("nobody"); // is unreached
    return name;
  }
  String unusual(String name) {
    name = name.trim();
    String user = requireUser(name); // is unknown
    return user;
  }
  @Secured("ROLE_ADMIN") // is defended
  @GetMapping("/secured") public String secured() { return ""; }
  @GetMapping({"/audit/log", "/keyed"}) public String log() { return ""; }
}`,
      'core/src/main/java/demo/Tokens.java': `package demo;
class Tokens {
  static String verifyToken(String token) {
    if (!token.startsWith("signed")) throw new SecurityException("unauthorized"); // is defended
    return token;
  }
  static int status(String token) {
    try {
      String user = verifyToken(token); // is unknown
      return user.isEmpty() ? 404 : 200;
    } catch (RuntimeException error) {
      return 401;
    }
  }
}`,
      'it/src/test/java/demo/TokensTest.java': `package demo;
class TokensTest {
  @org.junit.jupiter.api.Test void forged() { org.junit.jupiter.api.Assertions.assertEquals(401, Tokens.status("forged")); }
}`,
      'core/src/main/java/demo/Exports.java': `package demo;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.web.bind.annotation.*;
@RestController
public class Exports {
  @PreAuthorize("hasRole('ADMIN')") // is never-refused
  @GetMapping("/export") public String export() { return ""; }
  @PreAuthorize("hasRole('ADMIN') or hasRole('CLERK')") // is defended
  @GetMapping("/import") public String load() { return ""; }
  @PreAuthorize("hasRole('HR')") // is unknown
  @GetMapping("/staff") public String staff() { return ""; }
  @IsAdmin // is defended
  @GetMapping("/own") public String own() { return ""; }
}`,
      'core/src/main/java/demo/IsAdmin.java': `package demo;
import java.lang.annotation.*;
import org.springframework.security.access.prepost.PreAuthorize;
@Retention(RetentionPolicy.RUNTIME)
@PreAuthorize("hasRole('ADMIN')")
public @interface IsAdmin {}`,
      'it/src/test/java/demo/ApiTest.java': `package demo;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;
import org.springframework.security.test.context.support.WithMockUser;
@org.springframework.boot.test.context.SpringBootTest
@org.springframework.boot.test.autoconfigure.web.servlet.AutoConfigureMockMvc
class ApiTest {
  @org.springframework.beans.factory.annotation.Autowired org.springframework.test.web.servlet.MockMvc mvc;
  @org.junit.jupiter.params.ParameterizedTest @WithMockUser("bob")
  @org.junit.jupiter.params.provider.ValueSource(strings = {"/notes/alice", "/audit/log", "/import", "/secured", "/own", "/keyed"})
  void refuses(String path) throws Exception { mvc.perform(get(path)).andExpect(status().is4xxClientError()); }
  @org.junit.jupiter.api.Test @WithMockUser(roles = "ADMIN")
  void exports() throws Exception { mvc.perform(get("/export")).andExpect(status().isOk()); }
  @org.junit.jupiter.api.Test
  void anonymous() throws Exception { mvc.perform(get("/bills/all")).andExpect(status().isForbidden()); }
  @org.junit.jupiter.api.Test
  void declares() throws Exception {
    org.junit.jupiter.api.Assertions.assertEquals("hasRole('HR')", Exports.class.getMethod("staff").getAnnotation(org.springframework.security.access.prepost.PreAuthorize.class).value());
  }
}`,
    });
    const { code, output } = await prove(project, '--', 'mvn', '-B', '-q', 'test');
    expectStates(project, output);
    expect(code).toBe(0);
    expect(output).toContain('the build fails with the switches of 1 guard');
    expect(statusesOf(project)).toEqual({
      refuses: 'passed',
      exports: 'passed',
      forged: 'passed',
      anonymous: 'passed',
      declares: 'passed',
    });
    expect(readdirSync(project.path('core')).sort()).toEqual(['pom.xml', 'src']);
  });
});

describe.skipIf(!program('gradle'))('prove under Gradle', () => {
  afterAll(() => new Project().run('gradle', ['--stop']));

  it('gives each guard in Kotlin its state', async () => {
    const project = await committed({
      'settings.gradle': "pluginManagement { repositories { mavenCentral() } }\nrootProject.name = 'one'",
      'gradle.properties': 'org.gradle.caching=true\nkotlin.compiler.execution.strategy=in-process',
      'build.gradle': `plugins { id 'org.jetbrains.kotlin.jvm' version '2.2.20' }\nrepositories { mavenCentral() }\ntest { useJUnitPlatform() }
        dependencies { testImplementation 'org.junit.jupiter:junit-jupiter:5.13.4'; testRuntimeOnly 'org.junit.platform:junit-platform-launcher' }`,
      'src/main/kotlin/app/Door.kt': `package app
class User(val isAdmin: Boolean, val name: String)
fun checkPermission(user: User) {
  if (!user.isAdmin) throw SecurityException("forbidden") // is defended
}
fun open(user: User?): String {
  if (user == null) throw SecurityException("unauthorized") // is never-refused
  checkPermission(user) // is defended
  return user.name
}
fun close(user: User) {
  if (!user.isAdmin) { throw SecurityException("forbidden") } // is unreached
}`,
      'src/test/kotlin/app/DoorTest.kt': `package app
import org.junit.jupiter.api.*
class DoorTest { @Test fun \`denies a guest\`() { assertThrows<SecurityException> { open(User(false, "")) } } }`,
    });
    const { output } = await prove(project);
    expectStates(project, output);
    expect(project.csv()).toMatchObject([{ status: 'passed', classified_by: 'experiment' }]);
    expect(project.exists('build')).toBe(false);
  });
});
