package lsp

import (
	"maps"
	"slices"

	"go.lsp.dev/protocol"
)

// capabilities holds what the client can do, as far as it matters here. What it leaves out, it cannot.
type capabilities struct {
	General struct{ PositionEncodings []string }
	Window  struct {
		WorkDoneProgress bool
		ShowDocument     struct{ Support bool }
	}
	Workspace struct {
		ApplyEdit     bool
		WorkspaceEdit struct {
			DocumentChanges    bool
			ResourceOperations []string
		}
		DidChangeWatchedFiles struct{ DynamicRegistration bool }
		InlayHint, CodeLens   struct{ RefreshSupport bool }
	}
	TextDocument struct {
		Hover      struct{ ContentFormat []string }
		Definition struct{ LinkSupport bool }
		Rename     struct{ PrepareSupport bool }
		Completion struct {
			CompletionItem struct {
				SnippetSupport, LabelDetailsSupport bool
				DocumentationFormat                 []string
			}
			CompletionItemKind struct{ ValueSet []int }
		}
		PublishDiagnostics struct {
			RelatedInformation, VersionSupport bool
			TagSupport                         struct{ ValueSet []protocol.DiagnosticTag }
		}
		CodeAction struct {
			CodeActionLiteralSupport                         *struct{}
			IsPreferredSupport, DisabledSupport, DataSupport bool
			ResolveSupport                                   struct{ Properties []string }
		}
		DocumentSymbol struct{ HierarchicalDocumentSymbolSupport bool }
	}
	// Experimental is where the product's own editor plugins ask for its status notification, and for digests in edits.
	Experimental struct {
		PillarStatus, PillarTexts bool
		// PillarSuggest names the client's command that opens the list of completions.
		PillarSuggest string
	}

	utf8 bool
}

// takesActionLiterals is false for a client that takes only commands. Any feature of the literals implies them.
func (c *capabilities) takesActionLiterals() bool {
	actions := c.TextDocument.CodeAction
	return actions.CodeActionLiteralSupport != nil || actions.IsPreferredSupport || actions.DisabledSupport || actions.DataSupport
}

// resolves reports whether the client asks later for a property of a code action.
func (c *capabilities) resolves(property string) bool {
	actions := c.TextDocument.CodeAction
	return actions.DataSupport && slices.Contains(actions.ResolveSupport.Properties, property)
}

// offer returns what the server can do, in the forms that the client knows.
func (c *capabilities) offer(encoding protocol.PositionEncodingKind) protocol.ServerCapabilities {
	yes := protocol.Boolean(true)
	offer := protocol.ServerCapabilities{
		PositionEncoding:          encoding,
		TextDocumentSync:          &protocol.TextDocumentSyncOptions{OpenClose: new(true), Save: yes, Change: new(protocol.TextDocumentSyncKindIncremental)},
		CompletionProvider:        &protocol.CompletionOptions{TriggerCharacters: []string{"{", "<", ":", "[", ".", " "}},
		HoverProvider:             yes,
		DefinitionProvider:        yes,
		ReferencesProvider:        yes,
		DocumentHighlightProvider: yes,
		DocumentSymbolProvider:    yes,
		WorkspaceSymbolProvider:   yes,
		CallHierarchyProvider:     yes,
		InlayHintProvider:         yes,
		CodeLensProvider:          &protocol.CodeLensOptions{},
		CodeActionProvider:        yes,
		RenameProvider:            yes,
		ExecuteCommandProvider:    protocol.ExecuteCommandOptions{Commands: slices.Sorted(maps.Keys(commands))},
		SemanticTokensProvider: &protocol.SemanticTokensOptions{
			Legend: protocol.SemanticTokensLegend{TokenTypes: tokenTypes[:], TokenModifiers: []string{}}, Full: yes,
		},
		Workspace: &protocol.WorkspaceOptions{
			WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{Supported: new(true), ChangeNotifications: yes},
			FileOperations:   &protocol.FileOperationOptions{WillRename: movablePaths},
		},
	}
	if c.takesActionLiterals() {
		offer.CodeActionProvider = &protocol.CodeActionOptions{CodeActionKinds: actionKinds, ResolveProvider: new(true)}
	}
	if c.TextDocument.Rename.PrepareSupport {
		offer.RenameProvider = &protocol.RenameOptions{PrepareProvider: new(true)}
	}
	return offer
}
