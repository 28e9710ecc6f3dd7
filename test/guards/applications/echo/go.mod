module demo

go 1.25

require github.com/labstack/echo/v4 v4.16.6
