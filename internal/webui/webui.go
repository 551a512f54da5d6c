// Package webui holds the browser code that the exported viewer and the workbench share: plain modules and style
// sheets, with no build step. [Bundle] puts them into a page, which a browser loads in half the time of separate files.
package webui

import (
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html/template"
	"io/fs"
	"path"
	"regexp"
	"strings"
)

//go:embed assets/*.js assets/*.css
var assets embed.FS

// shared stands for the folder of the assets in imports.
const shared = "/webui/"

// Inlined is what a page needs in order to load nothing.
type Inlined struct {
	Style template.CSS
	// ImportMap gives each module as a data URL. The page starts its own with `import "page/NAME.js"`.
	ImportMap template.HTML
}

var (
	styleImport  = regexp.MustCompile(`@import "(.+)";`)
	moduleImport = regexp.MustCompile(`(?m)^((?:import .*|\}) from ")(.+)";$`)
)

// Bundle inlines a style sheet and a module of a page's own, with all that they import.
func Bundle(own fs.FS, sheet, module string) (Inlined, error) {
	b := bundler{own: own, Imports: map[string]string{}}
	style, err := b.style(resolve("page/", sheet))
	if err == nil {
		err = b.add(resolve("page/", module))
	}
	if err != nil {
		return Inlined{}, err
	}
	importMap, err := json.Marshal(b)
	return Inlined{template.CSS(style), template.HTML(importMap)}, err
}

type bundler struct {
	own     fs.FS
	Imports map[string]string `json:"imports"`
}

// resolve returns the key of a file that another imports: its path below "page/" or "webui/".
func resolve(importer, name string) string {
	if strings.HasPrefix(name, shared) {
		return name[1:]
	}
	return path.Join(path.Dir(importer), name)
}

func (b bundler) read(key string) (string, error) {
	files, name := b.own, strings.TrimPrefix(key, "page/")
	if strings.HasPrefix(key, shared[1:]) {
		files, name = assets, "assets/"+path.Base(key)
	}
	source, err := fs.ReadFile(files, name)
	return strings.ReplaceAll(string(source), "\r\n", "\n"), err // as Git may check it out on Windows
}

// style returns a sheet with those that it imports in their places.
func (b bundler) style(key string) (string, error) {
	text, err := b.read(key)
	for _, found := range styleImport.FindAllStringSubmatch(text, -1) {
		imported, err := b.style(resolve(key, found[1]))
		if err != nil {
			return "", fmt.Errorf("%s: %w", key, err)
		}
		text = strings.Replace(text, found[0], imported, 1)
	}
	return text, err
}

// add rewrites a module's imports as keys, since a data URL has no folder that a path could start from.
func (b bundler) add(key string) error {
	if _, added := b.Imports[key]; added {
		return nil
	}
	b.Imports[key] = ""
	text, err := b.read(key)
	if err != nil {
		return err
	}
	for _, found := range moduleImport.FindAllStringSubmatch(text, -1) {
		imported := resolve(key, found[2])
		if err := b.add(imported); err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
		text = strings.Replace(text, found[0], found[1]+imported+`";`, 1)
	}
	text += "//# sourceURL=" + key // the name in a debugger
	b.Imports[key] = "data:text/javascript;base64," + base64.StdEncoding.EncodeToString([]byte(text))
	return nil
}
