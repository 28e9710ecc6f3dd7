module demo

go 1.25

require github.com/gin-gonic/gin v1.13.0
