package yamlfile

// These are for the tests of Lists, which need package kube and so stand outside this one.
const MaxSize, MaxDepth = maxSize, maxDepth

var SplitInto = split

// Save writes text in one of the encodings.
func Save(text string, choose func(n int) int) ([]byte, error) {
	return fileEncodings[choose(len(fileEncodings))].encode(text)
}
