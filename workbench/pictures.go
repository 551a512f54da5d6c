package workbench

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/picture/sheet"
)

// pictures keeps the pages that were drawn of one net. A sheet remembers where its tokens stand.
type pictures struct {
	mutex  sync.Mutex
	net    *cpn.Net
	sheets map[pageRequest]*drawnPage
}

type drawnPage struct {
	page *cpn.Page
	// mutex guards the sheet, which is nil until it is drawn.
	mutex sync.Mutex
	sheet *sheet.Sheet
}

// use lends out the sheet of a page. It does nothing if there is none, since an edit may have just removed it.
func (p *pictures) use(ctx context.Context, net *cpn.Net, wanted pageRequest, do func(*drawnPage) error) (err error) {
	index := slices.IndexFunc(net.Pages, func(page *cpn.Page) bool { return page.ID == wanted.Page })
	if index < 0 {
		return nil
	}
	p.mutex.Lock()
	if p.net != net {
		p.net, p.sheets = net, map[pageRequest]*drawnPage{}
	}
	if p.sheets[wanted] == nil {
		p.sheets[wanted] = &drawnPage{page: net.Pages[index]}
	}
	drawn := p.sheets[wanted]
	p.mutex.Unlock()

	drawn.mutex.Lock()
	defer drawn.mutex.Unlock()
	if drawn.sheet == nil {
		if drawn.sheet, err = sheet.Of(ctx, net, index, wanted.Purpose); err != nil {
			drawn.sheet = nil
			return err
		}
	}
	return do(drawn)
}

type pageRequest struct {
	Page    string
	Purpose sheet.Purpose
}

// drawPage returns a page as SVG.
func (s *session) drawPage(ctx context.Context, args pageRequest) (svg string, err error) {
	err = s.pictures.use(ctx, s.document.Snapshot().Source.Net, args, func(drawn *drawnPage) error {
		svg = drawn.sheet.SVG("")
		return nil
	})
	return svg, err
}

type markedPage struct {
	Page string
	// Places has what each marked place shows, by its ID.
	Places map[string]struct {
		Count int64 `json:",string"`
		Text  string
	}
}

// placeTokens finds room on a page for the tokens of a frame, which knows no positions.
func (s *session) placeTokens(ctx context.Context, marked markedPage) (tokens []sheet.Tokens, err error) {
	wanted := pageRequest{marked.Page, sheet.ToRead}
	err = s.pictures.use(ctx, s.document.Snapshot().Source.Net, wanted, func(drawn *drawnPage) (err error) {
		tokens, err = drawn.sheet.Marking(ctx, func(place int) sheet.Content {
			shown := marked.Places[drawn.page.Places[place].ID]
			return sheet.Content{Count: shown.Count, Lines: strings.Split(shown.Text, "\n")}
		})
		return err
	})
	return tokens, err
}
