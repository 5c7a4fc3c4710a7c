// Writes what version 1 of the page keeps in a browser's database. WebDriver runs it, and gives it `done`.
const done = arguments[0];
const scene = new TextEncoder().encode('version = 1\nmodel = "six"\nloops = 3\n');
const request = indexedDB.open("blockscope", 1);
request.onupgradeneeded = () => {
  const small = request.result.createObjectStore("small");
  request.result.createObjectStore("large");
  small.put({ time: 1.5 }, ["/browser", 1.5]);
  small.put({ time: 2.5 }, ["/browser/blockscope", 2.5]);
  small.put({ time: 3.5, size: scene.length, contents: scene }, ["/browser/blockscope/last-scene.toml", 3.5]);
};
request.onsuccess = () => done(request.result.close());
