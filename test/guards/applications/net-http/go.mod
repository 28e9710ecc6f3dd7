module demo

go 1.25
