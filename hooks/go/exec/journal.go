package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

// Switched code puts this before each of its notes.
const guardMark = "\x16\x16"

type object = map[string]interface{}

// journal passes on, in their order, what guards noted and when tests began and ended.
type journal struct {
	file    *os.File
	launch  string
	step    interface{}
	began   time.Time
	message string
}

func openJournal(folder, launch string) *journal {
	file, _ := os.OpenFile(filepath.Join(folder, "journal"), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	return &journal{file: file, launch: launch}
}

func (to *journal) note(kind string, facts object) {
	line, _ := json.Marshal(facts)
	fmt.Fprintf(to.file, "%d %s %s\n", os.Getpid(), kind, line)
}

// run runs the test program to its end. It gives its output without the guards' notes.
func (to *journal) run(command *exec.Cmd) (output *bytes.Buffer, code int) {
	file, _ := os.OpenFile(filepath.Join(session, fmt.Sprintf("output-%d", os.Getpid())), os.O_RDWR|os.O_APPEND|os.O_CREATE|os.O_TRUNC, 0o600)
	defer os.Remove(file.Name())
	defer file.Close()
	command.Stdout, command.Stderr = file, file
	command.Env = append(os.Environ(), "METHODATLAS_OUTPUT="+file.Name(), "METHODATLAS_RUNNER=go")
	to.note("G", object{"group": packageName, "launch": to.launch})
	to.began = time.Now()
	start(command)
	code = exitCode(command)
	file.Seek(0, io.SeekStart)
	output = new(bytes.Buffer)
	for lines := bufio.NewReader(file); ; {
		line, err := lines.ReadString('\n')
		line, guardNote, isNote := strings.Cut(line, guardMark)
		output.WriteString(line)
		if isNote {
			fmt.Fprintf(to.file, "%d %s", os.Getpid(), guardNote)
		} else {
			to.read(line)
		}
		if err != nil {
			return output, code
		}
	}
}

func (to *journal) read(line string) {
	found := testEvent.FindStringSubmatch(line)
	switch {
	case found == nil:
		if len(to.message) < 500 && (to.message != "" || logLine.MatchString(line) || strings.HasPrefix(line, "panic: ")) {
			to.message += strings.TrimSpace(markers.Replace(line)) + " "
		}
	case found[1] == "RUN":
		to.message = ""
		to.note("S", object{"key": found[2], "group": packageName, "launch": to.launch, "runner": "go", "at": 0, "step": to.step})
	case found[1] == "PAUSE" || found[1] == "CONT":
		to.note("W", object{"key": found[2], "waits": found[1] == "PAUSE"})
	case found[3] != "":
		status := map[string]string{"PASS": "passed", "FAIL": "failed", "SKIP": "skipped"}[found[3]]
		to.note("E", object{"key": found[4], "status": status, "message": to.message, "at": time.Since(to.began).Milliseconds()})
	}
}

// record keeps the test program, which the go command is about to delete, for the trials.
func record(command *exec.Cmd, show func(io.Reader)) int {
	launch := fmt.Sprint("go-", os.Getpid())
	kept := filepath.Join(session, launch+"-"+filepath.Base(command.Path))
	if os.Link(command.Path, kept) != nil {
		program, _ := os.ReadFile(command.Path)
		os.WriteFile(kept, program, 0o700)
	}
	environment := map[string]string{}
	for _, each := range os.Environ() {
		name, value, _ := strings.Cut(each, "=")
		environment[name] = value
	}
	line := []string{os.Args[0], kept}
	for _, each := range os.Args[2:] {
		if !regexp.MustCompile(`^-test\.(run|v|count|shuffle|\w+profile|gocoverdir|testlogfile|bench|fuzz)=`).MatchString(each) {
			line = append(line, each)
		}
	}
	folder, _ := os.Getwd()
	text, _ := json.Marshal(object{"command": line, "cwd": folder, "env": environment})
	os.WriteFile(filepath.Join(session, "launch-"+launch+".json"), text, 0o600)
	output, code := openJournal(session, launch).run(command)
	show(output)
	return code
}

// try runs each step of the plan in a process of its own.
func try(folder string) {
	var plan struct{ Steps []struct{ Key, Off string } }
	text, _ := os.ReadFile(filepath.Join(folder, "plan.json"))
	json.Unmarshal(text, &plan)
	to := openJournal(folder, "")
	for number, step := range plan.Steps {
		os.WriteFile(filepath.Join(folder, "off"), []byte(step.Off), 0o600)
		to.step = number
		to.note("B", object{"step": number})
		pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(step.Key), "/", "$/^") + "$"
		to.run(exec.Command(os.Args[1], append([]string{"-test.v=test2json", "-test.run=" + pattern}, os.Args[2:]...)...))
	}
}
