// The go command starts each test program through this one, which writes down the events
// that "go test -json" would give. It decides nothing.
package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"time"
)

var (
	session     = os.Getenv("METHODATLAS_WATCH")
	testEvent   = regexp.MustCompile(`(?:=== (RUN|PAUSE|CONT|NAME) +(\S*)|--- (PASS|FAIL|SKIP): (\S+) \(.*\))\r?\n$`)
	moduleLine  = regexp.MustCompile(`(?m)^\s*module\s+"?([^\s"]+)`)
	packageName = importPath()
	log         *os.File
)

func importPath() string {
	folder, _ := os.Getwd()
	for below := ""; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		text, _ := os.ReadFile(filepath.Join(folder, "go.mod"))
		if found := moduleLine.FindSubmatch(text); found != nil {
			return path.Join(string(found[1]), below)
		}
		below = path.Join(filepath.Base(folder), below)
	}
	return ""
}

func write(action, test, output string) {
	line, _ := json.Marshal(struct {
		Time                          time.Time
		Action, Package, Test, Output string
	}{time.Now(), action, packageName, test, output})
	log.Write(append(line, '\n'))
}

// flagOf gives the value of the last such flag, as the test program takes it.
func flagOf(args []string, name string) (value string) {
	for _, each := range args {
		if strings.HasPrefix(each, name+"=") {
			value = each[len(name)+1:]
		}
	}
	return value
}

// Go shows all of Ginkgo's specs as one test, and Ginkgo's own report has each.
func usesGinkgo(program string) bool {
	files, _ := filepath.Glob("*_test.go")
	for _, file := range files {
		if text, _ := os.ReadFile(file); bytes.Contains(text, []byte("RunSpecs(")) {
			code, _ := os.ReadFile(program)
			return bytes.Contains(code, []byte("onsi/ginkgo/v2"))
		}
	}
	return false
}

func start(command *exec.Cmd) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT)
	if err := command.Start(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	go func() {
		for each := range signals {
			// An interrupt goes to all processes of the group at once.
			if each != os.Interrupt {
				command.Process.Signal(each)
			}
		}
	}()
}

func exitCode(command *exec.Cmd) int {
	err := command.Wait()
	if code := command.ProcessState.ExitCode(); code >= 0 {
		return code
	}
	fmt.Println(err)
	return 1
}

func read(from io.Reader, isFramed bool, show func(line, action, test string)) {
	current, lastLogs := "", map[string]string{}
	for lines := bufio.NewReader(from); ; {
		line, err := lines.ReadString('\n')
		action, test := "", ""
		if found := testEvent.FindStringSubmatch(line); found != nil && (!isFramed || strings.Contains(line, frame)) {
			action, test = strings.ToLower(found[1]+found[3]), found[2]+found[4]
			if action == "fail" {
				write("output", test, lastLogs[test])
			}
			current = test
			write(action, test, "")
		} else if logLine.MatchString(line) {
			lastLogs[current] = markers.Replace(line)
		} else if strings.HasPrefix(line, "testing: warning") || strings.HasPrefix(line, "fuzz: ") {
			write("output", strings.Trim(flagOf(os.Args, "-test.fuzz"), "^$"), line)
		}
		show(line, action, test)
		if err != nil {
			return
		}
	}
}

func main() {
	args := os.Args[2:]
	command := exec.Command(os.Args[1], args...)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	// "go run" comes here too, and so do the tests that a test starts.
	isTest := strings.HasSuffix(strings.TrimSuffix(os.Args[1], ".exe"), ".test") && flagOf(args, "-test.list") == ""
	if !isTest || session == "" || os.Getenv("METHODATLAS_RUNNER") != "" {
		start(command)
		os.Exit(exitCode(command))
	}
	if trial := os.Getenv("METHODATLAS_TRIAL"); trial != "" {
		try(trial)
		return
	}
	os.Setenv("METHODATLAS_RUNNER", "go")
	log, _ = os.OpenFile(filepath.Join(session, "go.jsonl"), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	write("start", "", "")
	for _, name := range []string{"run", "skip", "short"} {
		if value := flagOf(args, "-test."+name); value != "" && value != "false" {
			write("filter", "", "-"+name+"="+value)
		}
	}

	show := func(line, _, _ string) { fmt.Print(line) }
	verbosity := flagOf(args, "-test.v")
	var own []string
	if verbosity == "" || verbosity == "false" {
		own, show = []string{"-test.v=test2json"}, newQuietOutput().show
	}
	if usesGinkgo(os.Args[1]) && !strings.Contains(strings.Join(args, " "), "ginkgo.junit-report") {
		own = append(own, "-ginkgo.junit-report="+filepath.Join(session, fmt.Sprintf("ginkgo-%d.xml", os.Getpid())))
	}
	command.Args = append(command.Args[:1], own...)
	for _, each := range args {
		if each != "-test.v=false" {
			command.Args = append(command.Args, each)
		}
	}
	run := follow
	if os.Getenv("METHODATLAS_SWITCHES") != "" {
		run = record
	}
	code := run(command, func(output io.Reader) { read(output, verbosity != "true", show) })
	write(map[bool]string{true: "pass", false: "fail"}[code == 0], "", "")
	os.Exit(code)
}

// follow runs the test program, and has its output read as it comes.
func follow(command *exec.Cmd, read func(io.Reader)) int {
	from, to, _ := os.Pipe()
	command.Stdout, command.Stderr = to, to
	start(command)
	to.Close()
	done := make(chan bool)
	go func() { read(from); close(done) }()
	code := exitCode(command)
	// A process that a test has left behind may hold the pipe open.
	from.SetReadDeadline(time.Now().Add(5 * time.Second))
	<-done
	return code
}
