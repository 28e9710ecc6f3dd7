module methodatlas/hooks

go 1.18
