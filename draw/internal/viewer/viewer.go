// Package viewer puts pictures into one HTML file that loads nothing, with a search and a player for traces.
package viewer

import (
	"embed"
	"html/template"
	"io"
	"io/fs"

	"github.com/cpnx/cpnx/draw/internal/states"
	"github.com/cpnx/cpnx/internal/picture/canvas"
	"github.com/cpnx/cpnx/internal/picture/outline"
	"github.com/cpnx/cpnx/internal/webui"
)

//go:embed assets
var assets embed.FS

// Viewer is what the page's script reads. assets/data.js has the same types.
type Viewer struct {
	Title   string          `json:"title"`
	Outline outline.Outline `json:"outline"`
	// Asked says that the top page was asked for, and so is shown first wherever the first step happens.
	Asked   bool          `json:"asked,omitempty"`
	Notices []notice      `json:"notices,omitempty"`
	Run     *Playback     `json:"run,omitempty"`
	States  *states.Guide `json:"states,omitempty"`

	// pictures has one for each page of the outline.
	pictures []template.HTML
}

// notice stands above the picture.
type notice struct {
	Text    string   `json:"text"`
	Details []string `json:"details,omitempty"`
}

// Notify adds a notice, unless it is empty. The reader can fold its details away.
func (v *Viewer) Notify(text string, details ...string) {
	if text == "" && len(details) > 0 {
		text, details = details[0], details[1:]
	}
	if text != "" {
		v.Notices = append(v.Notices, notice{text, details})
	}
}

// Add adds the picture of the outline's next page.
func (v *Viewer) Add(c *canvas.Canvas) {
	v.pictures = append(v.pictures, template.HTML(c.SVG(""))) // a canvas escapes every text
}

// AddPage adds a picture that is no page of the net, and returns its ID.
func (v *Viewer) AddPage(name string, c *canvas.Canvas) string {
	id := "(" + name + ")"
	v.Outline.Pages = append(v.Outline.Pages, outline.Page{ID: id, Name: name, Items: []outline.Item{}})
	v.Add(c)
	return id
}

// Write writes the HTML file.
func (v *Viewer) Write(w io.Writer) error {
	own, err := fs.Sub(assets, "assets")
	if err != nil {
		return err
	}
	page, err := template.ParseFS(own, "viewer.html")
	if err != nil {
		return err
	}
	inlined, err := webui.Bundle(own, "viewer.css", "main.js")
	if err != nil {
		return err
	}
	return page.Execute(w, struct {
		Data     *Viewer
		Pictures []template.HTML
		webui.Inlined
	}{v, v.pictures, inlined})
}
