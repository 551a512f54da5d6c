// Package webui holds the browser code that the exported viewer and the workbench share: plain modules and style
// sheets, with no build step. A server offers [Files] under /webui/, and a page that is one file uses [Bundle].
package webui

import (
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io/fs"
	"regexp"
	"strings"
)

//go:embed assets/*.js assets/*.css
var assets embed.FS

// Files has the modules, and style.css with the sheets that it imports.
var Files, _ = fs.Sub(assets, "assets") // it fails only for a name that is no path

// Inlined is what a page needs in order to load nothing.
type Inlined struct {
	Style string
	// ImportMap gives each module as a data URL. The page starts its own with `import "page/NAME.js"`.
	ImportMap string
}

var (
	styleImport  = regexp.MustCompile(`@import "([\w.-]+)";`)
	moduleImport = regexp.MustCompile(`(?m)^((?:import .*|\}) from ")(\./|/webui/)([\w.-]+)";$`)
)

// Bundle inlines the shared style, and a module of a page's own with all that it imports.
func Bundle(own fs.FS, module string) (Inlined, error) {
	sheets, err := fs.ReadFile(Files, "style.css")
	if err != nil {
		return Inlined{}, err
	}
	var style strings.Builder
	for _, found := range styleImport.FindAllSubmatch(sheets, -1) {
		sheet, err := fs.ReadFile(Files, string(found[1]))
		if err != nil {
			return Inlined{}, err
		}
		style.Write(sheet)
	}
	b := bundler{folders: map[string]fs.FS{"page": own, "webui": Files}, Imports: map[string]string{}}
	if err := b.add("page", module); err != nil {
		return Inlined{}, err
	}
	importMap, err := json.Marshal(b)
	return Inlined{style.String(), string(importMap)}, err
}

type bundler struct {
	folders map[string]fs.FS
	Imports map[string]string `json:"imports"`
}

// add rewrites a module's imports as bare names, since a data URL has no folder that a path could start from.
func (b bundler) add(folder, name string) error {
	key := folder + "/" + name
	if _, added := b.Imports[key]; added {
		return nil
	}
	b.Imports[key] = ""
	source, err := fs.ReadFile(b.folders[folder], name)
	if err != nil {
		return err
	}
	text := strings.ReplaceAll(string(source), "\r\n", "\n") // as Git may check it out on Windows
	for _, found := range moduleImport.FindAllStringSubmatch(text, -1) {
		from := folder
		if found[2] == "/webui/" {
			from = "webui"
		}
		if err := b.add(from, found[3]); err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
		text = strings.Replace(text, found[0], found[1]+from+"/"+found[3]+`";`, 1)
	}
	b.Imports[key] = "data:text/javascript;base64," + base64.StdEncoding.EncodeToString([]byte(text))
	return nil
}
