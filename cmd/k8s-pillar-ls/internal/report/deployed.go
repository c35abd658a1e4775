package report

import (
	"context"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"k8s-pillar-ls/analysis"
	"k8s-pillar-ls/internal/parallel"
)

type templateRemark struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Message string `json:"message"`
}

type deployedNode struct {
	States  map[string]string `json:"states"`
	Files   map[string]string `json:"files"`
	Errors  []templateRemark  `json:"errors"`
	Skipped []templateRemark  `json:"skipped"`
}

func (p *Printer) templateRemarks(remarks []analysis.Remark) []templateRemark {
	entries := make([]templateRemark, len(remarks))
	for i, remark := range remarks {
		place := p.fileLine(remark.Span)
		entries[i] = templateRemark{place.File, place.Line, remark.Text}
	}
	return entries
}

// Deployed prints the states and files of nodes, secrets and all, as YAML or JSON. It returns how many nodes have errors.
func (p *Printer) Deployed(ctx context.Context, deployer *analysis.Deployer, nodes []analysis.RenderedNode, asJSON bool) (failing int) {
	start, separator, end, encode := "nodes:\n", "", "", deployedYAML
	if asJSON {
		start, separator, end, encode = "{\"nodes\": {\n", ",\n", "\n}}\n", deployedJSON
	}
	type encoded struct {
		text  string
		fails bool
	}
	// Nodes are encoded a batch at a time, so that their texts are not all in memory twice.
	const batchSize = 16
	before := start
	for batch := range slices.Chunk(nodes, batchSize) {
		for _, node := range parallel.Map(ctx, batch, func(node analysis.RenderedNode) encoded {
			d := deployer.Deploy(ctx, node)
			entry := deployedNode{d.States, d.Files, p.templateRemarks(d.Errors), p.templateRemarks(d.Skipped)}
			return encoded{encode(map[string]deployedNode{node.Name: entry}), len(d.Errors) > 0}
		}) {
			p.write(before + node.text)
			before = separator
			if node.fails {
				failing++
			}
		}
	}
	p.write(end)
	return failing
}

// deployedJSON returns the one member of an object.
func deployedJSON(node map[string]deployedNode) string {
	return strings.TrimSuffix(strings.TrimPrefix(jsonText(node), "{\n"), "\n}\n")
}

// deployedYAML returns the one member of nodes.
func deployedYAML(node map[string]deployedNode) string {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := encoder.Encode(map[string]any{"nodes": node}); err != nil {
		panic(err)
	}
	return strings.TrimPrefix(text.String(), "nodes:\n")
}
