package workbench

import (
	"embed"
	"io/fs"
	"net/http"
	"text/template"

	"github.com/cpnx/cpnx/internal/webui"
	"github.com/cpnx/cpnx/workbench/internal/guard"
)

//go:embed assets
var embedded embed.FS

var assets, _ = fs.Sub(embedded, "assets") // it fails only for a name that is no path

// window serves the page with all its code. Nothing of the user's is in it, so nothing needs escaping.
func window() (http.HandlerFunc, error) {
	page, err := template.ParseFS(assets, "index.html")
	if err != nil {
		return nil, err
	}
	code, err := webui.Bundle(assets, "main.css", "main.js")
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		page.Execute(w, struct { // it fails only if the browser has gone
			webui.Inlined
			Nonce string
		}{code, guard.AllowCode(w.Header())})
	}, err
}

func serveIcon(w http.ResponseWriter, r *http.Request) {
	// On Windows, other programs can change what the system says of an extension.
	w.Header().Set("Content-Type", "image/svg+xml")
	http.ServeFileFS(w, r, assets, "icon.svg")
}
