// The page's entry point.

import { render } from "preact";

import { App } from "./components/App.js";
import "./styles/base.css";
import "./styles/explorer.css";
import "./styles/pane.css";
import "./styles/diagram.css";
import "./styles/small-window.css";

render(<App />, document.body);
