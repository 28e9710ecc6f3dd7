//go:build go1.18

// What switched code calls. It notes what each guard does, and lets through where a file says so.
// Every name has a prefix, as this file is copied into the project's packages.
package guards

import (
	methodatlasHTTP "net/http"
	methodatlasOS "os"
	methodatlasReflect "reflect"
	methodatlasStrconv "strconv"
	methodatlasStrings "strings"
	methodatlasSync "sync"
	methodatlasUnsafe "unsafe"
)

type (
	methodatlasValue    = methodatlasReflect.Value
	methodatlasFunction = func([]methodatlasValue) []methodatlasValue
)

var (
	// The test program's own output goes to this file too, which shows in which test a guard was met.
	methodatlasJournal, _ = methodatlasOS.OpenFile(methodatlasOS.Getenv("METHODATLAS_OUTPUT"), methodatlasOS.O_WRONLY|methodatlasOS.O_APPEND, 0)
	methodatlasTrial      = methodatlasOS.Getenv("METHODATLAS_TRIAL")
	methodatlasLock       methodatlasSync.Mutex
	methodatlasCounts     = map[string]int{}
)

func methodatlasCount(key string, more int) int {
	methodatlasLock.Lock()
	defer methodatlasLock.Unlock()
	methodatlasCounts[key] += more
	return methodatlasCounts[key]
}

func methodatlasNote(kind string, guard int) {
	methodatlasJournal.WriteString("\x16\x16" + kind + " " + methodatlasStrconv.Itoa(guard) + "\n")
}

// methodatlasOff gives the step of the trial, and which entries into this guard it lets through.
func methodatlasOff(guard int) []string {
	if methodatlasTrial != "" {
		text, _ := methodatlasOS.ReadFile(methodatlasTrial + "/off")
		if words := methodatlasStrings.Fields(string(text)); len(words) > 2 && words[1] == methodatlasStrconv.Itoa(guard) {
			return words
		}
	}
	return nil
}

func methodatlasWhen(guard int, refusesIf, value bool) bool {
	if value != refusesIf {
		methodatlasNote("p", guard)
		return value
	}
	if methodatlasOff(guard) != nil {
		methodatlasNote("l", guard)
		return !value
	}
	methodatlasNote("r", guard)
	return value
}

// A guard around a handler has answered by the time that it is seen to refuse, so a trial skips it.
func methodatlasIsSkipped(guard int) bool {
	if words := methodatlasOff(guard); words != nil {
		entry := methodatlasStrconv.Itoa(methodatlasCount(words[0], 1) - 1)
		for _, each := range words[2:] {
			if each == "*" || each == entry {
				methodatlasNote("l", guard)
				return true
			}
		}
	}
	methodatlasNote("e", guard)
	return false
}

// methodatlasAnswered takes the value of a condition that was not skipped.
func methodatlasAnswered(guard int, refusesIf, value bool) bool {
	if value != refusesIf {
		methodatlasNote("o", guard)
	}
	return value
}

// methodatlasCall is for a call whose result is not used.
func methodatlasCall(guard int, call func(), args ...interface{}) {
	for _, each := range args {
		if context, ok := each.(interface{ IsAborted() bool }); ok && !context.IsAborted() {
			if value := methodatlasReflect.ValueOf(each); value.Type().String() == "*gin.Context" {
				// It may run the rest of the chain, whose refusals are not its own.
				methodatlasGin(guard, func([]methodatlasValue) []methodatlasValue { call(); return nil }, []methodatlasValue{value})
			} else if !methodatlasIsSkipped(guard) {
				if call(); !context.IsAborted() {
					methodatlasNote("o", guard)
				}
			}
			return
		}
	}
	// Whether it has refused cannot be told.
	methodatlasNote("a", guard)
	call()
}

// methodatlasCheck is for a function that refuses by giving an error.
func methodatlasCheck[F interface{}](guard int, function F) F {
	return methodatlasLike(methodatlasReflect.ValueOf(function), func(call methodatlasFunction, args []methodatlasValue) []methodatlasValue {
		results := call(args)
		last := len(results) - 1
		if last < 0 || results[last].Type().String() != "error" {
			methodatlasNote("a", guard)
		} else if !methodatlasWhen(guard, true, !results[last].IsNil()) {
			results[last] = methodatlasReflect.Zero(results[last].Type())
		} else if last > 0 {
			// The values beside the error are missing, so without the error the request may fail just as before.
			methodatlasNote("a", guard)
		}
		return results
	}).Interface().(F)
}

func methodatlasLike(function methodatlasValue, around func(methodatlasFunction, []methodatlasValue) []methodatlasValue) methodatlasValue {
	call := function.Call
	if function.Type().IsVariadic() {
		call = function.CallSlice
	}
	return methodatlasReflect.MakeFunc(function.Type(), func(args []methodatlasValue) []methodatlasValue { return around(call, args) })
}

// methodatlasHandler gives the function that a handler is, or that serves for it.
func methodatlasHandler(value methodatlasValue) methodatlasValue {
	if value.Kind() == methodatlasReflect.Func {
		return value
	}
	if value.Kind() == methodatlasReflect.Interface && value.IsNil() {
		return methodatlasValue{}
	}
	return value.MethodByName("ServeHTTP")
}

// methodatlasAround gives a handler of the same type, which does that in its place.
func methodatlasAround(handler methodatlasValue, around func(methodatlasFunction, []methodatlasValue) []methodatlasValue) methodatlasValue {
	made := methodatlasLike(methodatlasHandler(handler), around)
	if handler.Kind() == methodatlasReflect.Func {
		return made
	}
	return methodatlasAsHandler(made).Convert(handler.Type())
}

func methodatlasIsHandler(value methodatlasReflect.Type) bool {
	return value.Kind() == methodatlasReflect.Func && value.NumIn() > 0 || value.String() == "http.Handler"
}

// gin's middleware goes on by returning or by calling the next handler, which is marked for that in a copy of the chain.
func methodatlasGin(guard int, call methodatlasFunction, args []methodatlasValue) []methodatlasValue {
	if methodatlasIsSkipped(guard) {
		return nil
	}
	context, hasGoneOn := args[0].Elem(), false
	field := context.FieldByName("handlers")
	handlers := methodatlasReflect.NewAt(field.Type(), methodatlasUnsafe.Pointer(field.UnsafeAddr())).Elem()
	chain, next := handlers.Slice(0, handlers.Len()), int(context.FieldByName("index").Int())+1
	if next > 0 && next < chain.Len() {
		handlers.Set(methodatlasReflect.AppendSlice(methodatlasReflect.Zero(chain.Type()), chain))
		handlers.Index(next).Set(methodatlasLike(chain.Index(next), func(call methodatlasFunction, args []methodatlasValue) []methodatlasValue {
			hasGoneOn = true
			handlers.Set(chain)
			methodatlasNote("o", guard)
			return call(args)
		}))
		defer handlers.Set(chain)
	}
	call(args)
	if !hasGoneOn && !args[0].MethodByName("IsAborted").Call(nil)[0].Bool() {
		methodatlasNote("o", guard)
	}
	return nil
}

func methodatlasMiddleware[M interface{}](guard int, middleware M) M {
	value := methodatlasReflect.ValueOf(middleware)
	if value.Kind() == methodatlasReflect.Func && !value.IsNil() {
		of := value.Type()
		if of.NumIn() == 1 && of.NumOut() == 0 && of.In(0).String() == "*gin.Context" {
			return methodatlasLike(value, func(call methodatlasFunction, args []methodatlasValue) []methodatlasValue {
				return methodatlasGin(guard, call, args)
			}).Interface().(M)
		}
		for at := of.NumIn() - 1; at >= 0 && of.NumOut() == 1 && methodatlasIsHandler(of.Out(0)); at-- {
			if methodatlasIsHandler(of.In(at)) {
				return methodatlasWrapper(guard, value, at).Interface().(M)
			}
		}
	}
	methodatlasNote("s", guard)
	return middleware
}

// methodatlasWrapper is for a function that takes a handler at that place, and gives one.
func methodatlasWrapper(guard int, wrapper methodatlasValue, at int) methodatlasValue {
	return methodatlasLike(wrapper, func(wrap methodatlasFunction, args []methodatlasValue) []methodatlasValue {
		handler := methodatlasHandler(args[at])
		if !handler.IsValid() {
			methodatlasNote("s", guard)
			return wrap(args)
		}
		args[at] = methodatlasAround(args[at], func(call methodatlasFunction, request []methodatlasValue) []methodatlasValue {
			methodatlasNote("o", guard)
			return call(request)
		})
		return []methodatlasValue{methodatlasAround(wrap(args)[0], func(call methodatlasFunction, request []methodatlasValue) []methodatlasValue {
			if !methodatlasIsSkipped(guard) {
				return call(request)
			}
			// What the guard would have added to the arguments is missing.
			for len(request) < handler.Type().NumIn() {
				request = append(request, methodatlasReflect.Zero(handler.Type().In(len(request))))
			}
			return handler.Call(request)
		})}
	})
}

func methodatlasAsHandler(serve methodatlasValue) methodatlasValue {
	return serve.Convert(methodatlasReflect.TypeOf(methodatlasHTTP.HandlerFunc(nil)))
}
