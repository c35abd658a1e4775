package report

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"text/tabwriter"

	"k8s-pillar-ls/analysis/display"
	"k8s-pillar-ls/analysis/model"
	"k8s-pillar-ls/analysis/parallel"
)

// Render prints resolved nodes, secrets and all, as YAML or JSON.
func (p *Printer) Render(ctx context.Context, m *model.Model, nodes []*model.Node, asJSON bool) {
	start, separator, end, appendNode := "nodes:\n", "", "", p.appendNodeYAML
	if asJSON {
		start, separator, end, appendNode = "{\"nodes\": {\n", ",\n", "\n}}\n", p.appendNodeJSON
	}
	p.write(start)
	// Nodes are encoded a batch at a time, so that memory does not grow with the model.
	buffers := make([][]byte, 32)
	first := true
	for batch := range slices.Chunk(nodes, len(buffers)) {
		parallel.For(ctx, len(batch), func(i int) { buffers[i] = appendNode(buffers[i][:0], batch[i], m.Failure(batch[i])) })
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

func (p *Printer) describeFailure(failure *model.Failure) string {
	return p.Place(failure.Span) + ": " + failure.Message
}

func (p *Printer) appendNodeYAML(out []byte, node *model.Node, failure *model.Failure) []byte {
	out = append(display.AppendString(append(out, "  "...), node.ID), ":\n"...)
	if failure != nil {
		return append(display.AppendString(fmt.Appendf(out, "    error: %s\n    message: ", failure.Rule), p.describeFailure(failure)), '\n')
	}
	return display.AppendPillar(out, node.Pillar, 4, display.Reveal)
}

func (p *Printer) appendNodeJSON(out []byte, node *model.Node, failure *model.Failure) []byte {
	out = display.AppendJSONString(out, node.ID)
	if failure != nil {
		return append(display.AppendJSONString(fmt.Appendf(out, `: {"error":"%s","message":`, failure.Rule), p.describeFailure(failure)), '}')
	}
	appendNames := func(key string, names []string) {
		out = append(out, key+"["...)
		for i, name := range names {
			if i > 0 {
				out = append(out, ',')
			}
			out = display.AppendJSONString(out, name)
		}
		out = append(out, "],"...)
	}
	appendNames(`: {"classes":`, node.Pillar.ClassNames())
	appendNames(`"applications":`, node.Pillar.Applications())
	return append(display.AppendJSON(append(out, `"parameters":`...), node.Pillar.Remembering().Parameters(), display.Reveal), '}')
}

// Nodes prints a list of nodes, as a table or as JSON.
func (p *Printer) Nodes(nodes []*model.Node, asJSON bool) {
	if asJSON {
		type entry struct {
			Name   string `json:"name"`
			Origin string `json:"origin"`
			fileLine
			Cluster string `json:"cluster,omitempty"`
		}
		entries := make([]entry, len(nodes))
		for i, node := range nodes {
			entries[i] = entry{node.ID, string(node.Origin), p.fileLine(node.Place), node.Cluster}
		}
		p.JSON(map[string]any{"nodes": entries})
		return
	}
	table := tabwriter.NewWriter(p.out, 0, 0, 2, ' ', 0)
	rows := NewPrinter(table, p.dir, false)
	for _, node := range nodes {
		rows.Line("%s\t%s\t%s", node.ID, string(node.Origin), p.Place(node.Place))
	}
	_, _ = rows.Flush(), table.Flush() // Flush reports it
}
