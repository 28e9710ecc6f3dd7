package main

import (
	"demo/auth"
	"github.com/gin-gonic/gin"
)

type Note struct{ OwnerID string }

var notes = map[string]Note{"1": {"ann"}}

func ok(c *gin.Context) { c.String(200, "ok") }

func getNote(c *gin.Context) {
	if len(c.Param("id")) > 9 {
		c.JSON(400, gin.H{"error": "bad id"})
		return
	}
	if notes[c.Param("id")].OwnerID != c.GetString("user") {
		c.JSON(404, gin.H{"error": "not found"})
		return
	}
	ok(c)
}

func noteRoutes(g *gin.RouterGroup) { g.GET("/:id", getNote) }

func tagRoutes(g *gin.RouterGroup) { g.GET("/tags", ok) }

func routes() *gin.Engine {
	r := gin.New()
	r.GET("/health", auth.Optional(), ok)
	v1 := r.Group("/v1")
	v1.POST("/login", ok)
	public := v1.Group("/public")
	tagRoutes(v1)
	v1.Use(auth.Required())
	public.GET("/news", ok)
	noteRoutes(v1.Group("notes"))
	admin := r.Group("/admin", gin.BasicAuth(gin.Accounts{"a": "b"}))
	admin.DELETE("/users/:name", ok)
	r.Group("/me").Use(auth.Required()).GET("", ok)
	return r
}

func main() { routes().Run("127.0.0.1:8080") }
