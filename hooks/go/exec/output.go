package main

import (
	"fmt"
	"regexp"
	"strings"
)

// The test program puts this before each line of its own.
const frame = "\x16"

var (
	logLine = regexp.MustCompile(`^    \S+\.\w+:\d+: `)
	markers = strings.NewReplacer(frame, "", "\x0e", "", "\x0f", "")
)

// quietOutput turns verbose output into what the user asked for: a test's log is shown only if it fails.
type quietOutput struct {
	logs    map[string]string
	current string
	isInLog bool
}

func newQuietOutput() *quietOutput { return &quietOutput{logs: map[string]string{}} }

// parentOf gives the nearest running test whose name starts this one's.
func (output *quietOutput) parentOf(test string) string {
	for strings.Contains(test, "/") {
		test = test[:strings.LastIndex(test, "/")]
		if _, isRunning := output.logs[test]; isRunning {
			return test
		}
	}
	return ""
}

func (output *quietOutput) show(line, action, test string) {
	if action == "" {
		line = markers.Replace(line)
		_, isRunning := output.logs[output.current]
		output.isInLog = isRunning && (logLine.MatchString(line) || output.isInLog && strings.HasPrefix(line, "        "))
		if output.isInLog {
			output.logs[output.current] += line
		} else {
			fmt.Print(line)
		}
		return
	}
	// What a test printed without a line end stands before the frame.
	printed, own, _ := strings.Cut(line, frame)
	fmt.Print(printed)
	output.current, output.isInLog = test, false
	if action == "run" {
		output.logs[test] = ""
	}
	if action == "fail" {
		report := strings.TrimLeft(own, " ") + output.logs[test]
		if parent := output.parentOf(test); parent != "" {
			output.logs[parent] += "    " + strings.ReplaceAll(strings.TrimSuffix(report, "\n"), "\n", "\n    ") + "\n"
		} else {
			fmt.Print(report)
		}
	}
	if action == "pass" || action == "fail" || action == "skip" {
		delete(output.logs, test)
	}
}
