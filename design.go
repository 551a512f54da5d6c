package cpnx

// DesignOptions control how an IBPF design becomes a net.
type DesignOptions struct{}
