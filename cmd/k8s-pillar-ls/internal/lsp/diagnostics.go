package lsp

import (
	"slices"

	"go.lsp.dev/protocol"

	"k8s-pillar-ls/analysis"
)

var severities = [...]protocol.DiagnosticSeverity{
	analysis.Hint: protocol.DiagnosticSeverityHint, analysis.Info: protocol.DiagnosticSeverityInformation,
	analysis.Warning: protocol.DiagnosticSeverityWarning, analysis.Error: protocol.DiagnosticSeverityError,
}

func (s *server) diagnostic(at positions, f *analysis.Finding) protocol.Diagnostic {
	supports := s.client.TextDocument.PublishDiagnostics
	d := protocol.Diagnostic{
		Range: at.span(f.Span), Severity: severities[f.Severity], Code: protocol.String(f.Rule),
		Source: protocol.NewOptional(serverName), Message: protocol.String(f.Text()),
	}
	if f.Migrates && slices.Contains(supports.TagSupport.ValueSet, protocol.DiagnosticTagDeprecated) {
		d.Tags = protocol.NewDiagnosticTags(protocol.DiagnosticTagDeprecated)
	}
	if f.IsUnneeded && slices.Contains(supports.TagSupport.ValueSet, protocol.DiagnosticTagUnnecessary) {
		d.Tags = protocol.NewDiagnosticTags(protocol.DiagnosticTagUnnecessary)
	}
	if supports.RelatedInformation {
		for _, related := range f.Related {
			information := protocol.DiagnosticRelatedInformation{Location: at.location(related.Span), Message: related.Message}
			d.RelatedInformation = append(d.RelatedInformation, information)
		}
	}
	return d
}

func (s *server) diagnostics(at positions, findings []*analysis.Finding) []protocol.Diagnostic {
	diagnostics := make([]protocol.Diagnostic, len(findings))
	for i, f := range findings {
		diagnostics[i] = s.diagnostic(at, f)
	}
	return diagnostics
}

// looksTheSame reports whether two findings make the same diagnostic, without making it.
func looksTheSame(a, b *analysis.Finding) bool {
	return a.Span == b.Span && a.Rule == b.Rule && a.Severity == b.Severity && a.Migrates == b.Migrates &&
		a.Message == b.Message && a.Remedy == b.Remedy && slices.Equal(a.Related, b.Related)
}
