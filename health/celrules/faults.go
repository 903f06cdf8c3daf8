package celrules

// Faults takes apart an error from parsing or compiling rules, which joins one
// error for each fault. It returns nil for nil.
func Faults(err error) []error {
	if err == nil {
		return nil
	}
	joined, isJoined := err.(interface{ Unwrap() []error })
	if !isJoined {
		return []error{err}
	}
	var faults []error
	for _, part := range joined.Unwrap() {
		faults = append(faults, Faults(part)...)
	}
	return faults
}
