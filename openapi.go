package cpnx

// OpenAPIOptions control how an OpenAPI document becomes a net.
type OpenAPIOptions struct{}
