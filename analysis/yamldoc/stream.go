package yamldoc

import (
	"crypto/rand"
	"io"
	"strings"
	"sync"

	"gopkg.in/yaml.v3"

	"k8s-pillar-ls/analysis/source"
)

// A stream is one yaml.v3 decoder that reads many files, each as a document. A decoder for each file would make half
// as much garbage again, since classes are small.
type stream struct {
	decoder *yaml.Decoder
	// pending is the input that the decoder has yet to read.
	pending [3]string
	// read counts bytes. The decoder keeps every comment, so it does not serve for ever.
	read      int
	documents [2]yaml.Node
}

const streamLength = 256 << 10

var (
	streams = sync.Pool{New: func() any {
		s := new(stream)
		s.decoder = yaml.NewDecoder(s)
		return s
	}}
	// endMark is a document that no file has. The dots after it satisfy the decoder's look-ahead.
	endMark    = "end" + rand.Text()
	endOfInput = "\n...\n--- " + endMark + "\n...\n...\n...\n...\n"
)

// Read implements io.Reader.
func (s *stream) Read(into []byte) (count int, err error) {
	for i, text := range s.pending {
		copied := copy(into[count:], text)
		s.pending[i], count = text[copied:], count+copied
	}
	s.read += count
	if count == 0 {
		return 0, io.EOF
	}
	return count, nil
}

// decodeInStream returns the mapping that text holds, and by how much its line numbers are too high.
// It returns nil for a faulty file, and for one that could mean something else among others.
func decodeInStream(text string) (root *yaml.Node, linesBefore int) {
	// Anchors would outlive their file, and a block of text would gain the last line break.
	has := func(part string) bool { return strings.Contains(text, part) }
	closer := endOfInput
	if strings.HasSuffix(text, "\n") {
		closer = endOfInput[1:]
	} else if has("|") || has(">") {
		return nil, 0
	}
	if has("&") || has("\t") || has(source.BOM) {
		return nil, 0
	}
	s, opener := streams.Get().(*stream), "---\n"
	if strings.HasPrefix(text, opener) {
		opener = ""
	}
	s.pending = [...]string{opener, text, closer}
	file, end := &s.documents[0], &s.documents[1]
	if s.decoder.Decode(file) != nil || s.decoder.Decode(end) != nil || end.Content[0].Value != endMark {
		return nil, 0
	}
	root, linesBefore = file.Content[0], file.Line-1+strings.Count(opener, "\n")
	*file = (yaml.Node{})
	if s.read < streamLength && s.pending == [3]string{} {
		streams.Put(s)
	}
	if root.Kind != yaml.MappingNode {
		return nil, 0
	}
	return root, linesBefore
}
