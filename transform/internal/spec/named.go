package spec

// Finder returns a function that finds an operation by its operationId, or by its method and path.
func (api *API) Finder() func(name string) (*Operation, error) { return newDirectory(api).named }
