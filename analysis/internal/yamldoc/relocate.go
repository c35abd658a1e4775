package yamldoc

import "k8s-pillar-ls/analysis/internal/source"

// Relocate moves a document that was read from a template's output into the template.
// place returns where a part of the output is written.
func (d *Doc) Relocate(template *source.File, place func(source.Span) source.Span) {
	for i := range d.Errors {
		d.Errors[i].Span = place(d.Errors[i].Span)
	}
	if d.Root != nil {
		d.Root.relocate(template, place)
	}
	d.File = template
}

func (n *Element) relocate(template *source.File, place func(source.Span) source.Span) {
	whole, span := place(n.FullSpan()), place(n.Span())
	for i := range n.Children() {
		child := &n.Children()[i]
		child.relocate(template, place)
		// After a loop, the last child need not be the last in the template.
		span.Start, span.End = min(span.Start, child.FullSpan().Start), max(span.End, int(child.end))
	}
	n.File, n.start, n.end = template, int32(span.Start), int32(span.End)
	if n.rare != nil {
		n.rare.properties = int32(min(whole.Start, span.Start))
	}
}
