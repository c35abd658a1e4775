package lsp

import (
	"context"
	"io"
)

func Serve(context.Context, io.Reader, io.Writer, string) bool { return true }
