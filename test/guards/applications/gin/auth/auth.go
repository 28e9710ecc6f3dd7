package auth

import (
	"net/http"

	"github.com/gin-gonic/gin"
)

func Required() gin.HandlerFunc {
	return func(c *gin.Context) {
		if c.GetHeader("X-User") == "" {
			c.AbortWithStatus(http.StatusUnauthorized)
			return
		}
		c.Set("user", c.GetHeader("X-User"))
	}
}

func Optional() gin.HandlerFunc {
	return func(c *gin.Context) { c.Set("user", c.GetHeader("X-User")) }
}
