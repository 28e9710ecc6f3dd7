package main

import (
	"net/http"

	"demo/auth"
	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
)

type Note struct{ OwnerID string }

var notes = map[string]Note{"1": {"ann"}}

func ok(w http.ResponseWriter, r *http.Request) { w.Write([]byte("ok")) }

func getNote(w http.ResponseWriter, r *http.Request) {
	id := chi.URLParam(r, "id")
	if len(id) > 9 {
		http.Error(w, "bad id", 400)
		return
	}
	if notes[id].OwnerID != auth.User(r) {
		http.NotFound(w, r)
		return
	}
	ok(w, r)
}

func adminRouter() http.Handler {
	r := chi.NewRouter()
	r.Use(middleware.BasicAuth("admin", map[string]string{"a": "b"}))
	r.Get("/stats", ok)
	return r
}

func routes() http.Handler {
	r := chi.NewRouter()
	r.Use(middleware.Recoverer)
	r.Get("/health", ok)
	r.Route("/notes", func(r chi.Router) {
		r.Get("/", ok)
		r.With(auth.Require).Post("/", ok)
		r.Group(func(r chi.Router) {
			r.Use(auth.Require)
			r.Get("/{id}", getNote)
			r.Method(http.MethodDelete, "/{id}", http.HandlerFunc(ok))
		})
		r.Get("/recent", ok)
	})
	r.Mount("/admin", adminRouter())
	return r
}

func main() { http.ListenAndServe("127.0.0.1:8080", routes()) }
