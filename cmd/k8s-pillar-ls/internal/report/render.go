package report

import (
	"bytes"
	"context"
	"slices"
	"text/tabwriter"

	"k8s-pillar-ls/analysis"
	"k8s-pillar-ls/internal/parallel"
)

// Render prints resolved nodes, secrets and all, as YAML or JSON.
func (p *Printer) Render(ctx context.Context, nodes []analysis.RenderedNode, asJSON bool) {
	start, separator, end, appendNode := "nodes:\n", "", "", analysis.RenderedNode.AppendYAML
	if asJSON {
		start, separator, end, appendNode = "{\"nodes\": {\n", ",\n", "\n}}\n", analysis.RenderedNode.AppendJSON
	}
	p.write(start)
	// Nodes are encoded a batch at a time, so that memory does not grow with the model.
	buffers := make([][]byte, 32)
	first := true
	for batch := range slices.Chunk(nodes, len(buffers)) {
		parallel.For(ctx, len(batch), func(i int) { buffers[i] = appendNode(batch[i], buffers[i][:0], p.Place) })
		for _, text := range buffers[:len(batch)] {
			if !first {
				p.write(separator)
			}
			first = false
			if asJSON && slices.ContainsFunc([]byte{0x7f, 0xc2}, func(b byte) bool { return bytes.IndexByte(text, b) >= 0 }) {
				text = []byte(escapeControls(string(text)))
			}
			_, _ = p.out.Write(text) // Flush reports it
		}
	}
	p.write(end)
}

// Nodes prints a list of nodes, as a table or as JSON.
func (p *Printer) Nodes(nodes []analysis.Machine, asJSON bool) {
	if asJSON {
		type entry struct {
			Name   string `json:"name"`
			Origin string `json:"origin"`
			fileLine
			Cluster string `json:"cluster,omitempty"`
		}
		entries := make([]entry, len(nodes))
		for i, node := range nodes {
			entries[i] = entry{node.Name, node.Origin, p.fileLine(node.Place), node.Cluster}
		}
		p.JSON(map[string]any{"nodes": entries})
		return
	}
	table := tabwriter.NewWriter(p.out, 0, 0, 2, ' ', 0)
	rows := NewPrinter(table, p.dir, false)
	for _, node := range nodes {
		rows.Line("%s\t%s\t%s", node.Name, node.Origin, p.Place(node.Place))
	}
	_, _ = rows.Flush(), table.Flush() // Flush reports it
}
