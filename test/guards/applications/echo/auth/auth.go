package auth

import "github.com/labstack/echo/v4"

func Require(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if c.Request().Header.Get("X-User") == "" {
			return echo.ErrUnauthorized
		}
		c.Set("user", c.Request().Header.Get("X-User"))
		return next(c)
	}
}
