package main

import (
	"demo/auth"
	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"
)

type Note struct{ OwnerID string }

var notes = map[string]Note{"1": {"ann"}}

func ok(c echo.Context) error { return c.String(200, "ok") }

func getNote(c echo.Context) error {
	if len(c.Param("id")) > 9 {
		return echo.NewHTTPError(400, "bad id")
	}
	if notes[c.Param("id")].OwnerID != c.Get("user") {
		return echo.ErrNotFound
	}
	return ok(c)
}

func routes() *echo.Echo {
	e := echo.New()
	e.Use(middleware.Recover())
	e.GET("/health", ok)
	e.POST("/upload", ok, auth.Require)
	api := e.Group("/api")
	api.POST("/login", ok)
	api.Use(auth.Require)
	api.GET("/notes/:id", getNote)
	admin := e.Group("/admin", middleware.BasicAuthWithConfig(middleware.BasicAuthConfig{
		Skipper:   func(c echo.Context) bool { return c.Path() == "/admin/ping" },
		Validator: func(u, p string, c echo.Context) (bool, error) { return u == "a" && p == "b", nil },
	}))
	admin.GET("/ping", ok)
	admin.Match([]string{"GET", "POST"}, "/stats", ok)
	return e
}

func main() { routes().Start("127.0.0.1:8080") }
