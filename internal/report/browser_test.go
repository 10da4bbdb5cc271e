package report

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"com86/internal/result"
	"com86/internal/testkit"
)

// tab is a page in Chromium.
type tab struct {
	*testing.T
	ctx context.Context
}

const timeout = 2 * time.Minute

// openTab starts Chromium at a laptop's size. A script that throws fails the test.
func openTab(t *testing.T) tab {
	t.Helper()
	if testing.Short() {
		t.Skip("starts a browser")
	}
	testkit.Need(t, "chromium")
	options := slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath("chromium"), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
	})
	limited, cancel := context.WithTimeout(context.Background(), 3*timeout)
	t.Cleanup(cancel)
	allocator, stop := chromedp.NewExecAllocator(limited, options...)
	t.Cleanup(stop)
	ctx, closeTab := chromedp.NewContext(allocator, chromedp.WithListener(func(event any) {
		if thrown, ok := event.(*runtime.EventExceptionThrown); ok {
			t.Errorf("the page threw %v", thrown.ExceptionDetails)
		}
	}))
	t.Cleanup(closeTab)
	b := tab{t, ctx}
	b.do(chromedp.EmulateViewport(1280, 800))
	return b
}

func (b tab) do(actions ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	require.NoError(b, chromedp.Do(b.ctx, actions...))
}

func (b tab) show(outcome *result.Outcome) {
	b.Helper()
	html, err := HTML.Render(outcome)
	require.NoError(b, err)
	b.open(testkit.WriteFile(b, b.TempDir(), "report.html", html))
}

func (b tab) open(path string) {
	b.Helper()
	b.do(chromedp.Navigate((&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()))
}

// settled waits until the page has followed the address, and has drawn its screens.
func (b tab) settled() {
	b.Helper()
	const wait = `(async () => {
		do await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
		while (document.querySelector("[aria-busy=true]"));
		return true;
	})()`
	_, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](wait, chromedp.EvalAwaitPromise))
	require.NoError(b, err)
}

func evaluate[T any](b tab, expression string) T {
	b.Helper()
	b.settled()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression))
	require.NoError(b, err, expression)
	return value
}

func (b tab) texts(selector string) []string {
	b.Helper()
	return evaluate[[]string](b, fmt.Sprintf("[...document.querySelectorAll(%q)].map((e) => e.textContent)", selector))
}

func (b tab) text(selector string) string {
	b.Helper()
	texts := b.texts(selector)
	require.NotEmpty(b, texts, selector)
	return texts[0]
}

func (b tab) click(selector string) {
	b.Helper()
	b.do(chromedp.Click(chromedp.CSS(selector)))
	b.settled()
}

func (b tab) press(keys ...string) {
	b.Helper()
	for _, key := range keys {
		b.do(chromedp.KeyEvent(key))
		b.settled()
	}
}

// download clicks, and returns the path of the file that the browser then saves.
func (b tab) download(selector string) string {
	b.Helper()
	folder := b.TempDir()
	params := browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: folder}
	_, err := chromedp.Call(b.ctx, browser.SetDownloadBehavior, params)
	require.NoError(b, err)
	b.click(selector)
	var saved []os.DirEntry
	require.Eventually(b, func() bool {
		saved, _ = os.ReadDir(folder)
		return len(saved) == 1 && slices.Contains([]string{".html", ".scn"}, filepath.Ext(saved[0].Name()))
	}, timeout, 20*time.Millisecond)
	return filepath.Join(folder, saved[0].Name())
}

// fits checks that nothing sticks out of a phone's or a laptop's window. It saves
// pictures of both if COM86_SCREENSHOTS names a folder.
func (b tab) fits(name string) {
	b.Helper()
	for _, width := range []int64{360, 1280} {
		b.do(chromedp.EmulateViewport(width, 800))
		assert.LessOrEqual(b, evaluate[int64](b, "document.documentElement.scrollWidth"), width, name)
		if folder := os.Getenv("COM86_SCREENSHOTS"); folder != "" {
			picture, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
			require.NoError(b, err)
			testkit.WriteFile(b, folder, fmt.Sprintf("%s-%d.png", name, width), picture)
		}
	}
}
