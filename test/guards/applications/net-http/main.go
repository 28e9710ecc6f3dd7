package main

import (
	"net/http"

	"demo/auth"
)

var owners = map[string]string{"1": "ann"}

func ok(w http.ResponseWriter, r *http.Request) { w.Write([]byte("ok")) }

func note(w http.ResponseWriter, r *http.Request) {
	if len(r.PathValue("id")) > 9 {
		http.Error(w, "bad id", http.StatusBadRequest)
		return
	}
	if owners[r.PathValue("id")] != auth.User(r) {
		http.NotFound(w, r)
		return
	}
	ok(w, r)
}

func routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /health", ok)
	mux.Handle("POST /upload", auth.Require(http.HandlerFunc(ok)))
	api := http.NewServeMux()
	api.HandleFunc("GET /notes/{id}", note)
	mux.Handle("/api/", http.StripPrefix("/api", auth.Require(api)))
	mux.HandleFunc("GET /api/version", ok)
	app := http.NewServeMux()
	app.HandleFunc("GET /app/home", ok)
	app.HandleFunc("GET /app/about", ok)
	mux.Handle("/app/", auth.Session(app))
	return mux
}

func main() { http.ListenAndServe("127.0.0.1:8080", routes()) }
