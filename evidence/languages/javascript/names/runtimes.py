"""Names that a JavaScript runtime provides."""

NODE_MODULES = frozenset(
    """assert async_hooks buffer child_process cluster console constants crypto dgram
    diagnostics_channel dns domain events fs http http2 https inspector module net os path
    perf_hooks process punycode querystring readline repl stream string_decoder sys timers tls
    trace_events tty url util v8 vm wasi worker_threads zlib bun k6 vscode electron
    meteor""".split()
)
# Only those that start with a small letter: the web has too many classes to list.
GLOBALS = frozenset(
    """undefined globalThis arguments eval isFinite isNaN parseFloat parseInt decodeURI escape
    decodeURIComponent encodeURI encodeURIComponent unescape global process require module exports
    console crypto fetch performance navigator atob btoa structuredClone queueMicrotask reportError
    setTimeout setInterval setImmediate clearTimeout clearInterval clearImmediate gc define
    window self document location history screen top parent frames opener origin name event status
    length closed localStorage sessionStorage indexedDB caches cookieStore customElements scheduler
    navigation speechSynthesis trustedTypes visualViewport crossOriginIsolated isSecureContext
    devicePixelRatio innerWidth innerHeight outerWidth outerHeight pageXOffset pageYOffset screenX
    screenY screenLeft screenTop scrollX scrollY scroll scrollBy scrollTo frameElement alert confirm
    prompt print open close stop focus blur moveBy moveTo resizeBy resizeTo postMessage matchMedia
    getComputedStyle getSelection addEventListener removeEventListener dispatchEvent importScripts
    requestAnimationFrame cancelAnimationFrame requestIdleCallback cancelIdleCallback clients
    createImageBitmap showOpenFilePicker showSaveFilePicker showDirectoryPicker registration
    skipWaiting registerProcessor sampleRate currentTime currentFrame onmessage onerror onload
    describe context suite specify it test expect assert should before after setup teardown
    beforeEach afterEach beforeAll afterAll suiteSetup suiteTeardown xit fit xtest xdescribe
    fdescribe jest jasmine vi vitest expectTypeOf assertType spyOn fail pending cy browser page
    device element by waitFor sinon chai chrome google gapi gtag dataLayer jQuery wx uni figma
    acquireVsCodeApi defineProps defineEmits defineExpose withDefaults""".split()
)
