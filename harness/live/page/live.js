
// Keeps the contest's page up to date, and adds what belongs to the team that has signed in.

const byId = (id) => document.getElementById(id);
const dateFormat = new Intl.DateTimeFormat(undefined, { year: 'numeric', month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit', timeZoneName: 'short' });
const time = (moment) => moment && html('time', { datetime: moment }, dateFormat.format(new Date(moment)));
const tokenKey = `podium token for ${location.pathname}`;
let token = localStorage.getItem(tokenKey);
let report;  // The charts, as charts.js knows them.
let listed = '';
let isWaiting = false;
let isSending = false;

function say(text, failed = false) {
  byId('message').textContent = text;
  byId('message').className = failed ? 'failure' : '';
}

// ---- What everyone sees ----

const shownParts = new Map([...document.querySelectorAll('[data-live]')].map((part) => [part.id, part.innerHTML]));
let lastUpdate = new Date();

function paint() {
  for (const { firstChild: text } of document.querySelectorAll('#dates, #standings > p, #problems .notes li'))
    text.data = text.data.replace(/\d{4}-\d\d-\d\dT[\d:]{8}Z/g, (moment) => dateFormat.format(new Date(moment)));
  report = JSON.parse(document.querySelector('#standings script').textContent);
  byId('charts').replaceChildren(...report.charts.map((chart) => figure(chart)));
}

/** Replaces only the parts that have changed, and leaves the reader's focus and scrolling where they were. */
async function refreshPage() {
  const response = await fetch('.', { cache: 'no-cache', signal: AbortSignal.timeout(10000) });
  if (!response.ok) throw new Error(response.statusText);
  const page = new DOMParser().parseFromString(await response.text(), 'text/html');
  const changed = [...page.querySelectorAll('[data-live]')].filter((part) => shownParts.get(part.id) !== part.innerHTML);
  for (const part of changed) {
    shownParts.set(part.id, part.innerHTML);
    const stops = () => [...byId(part.id).querySelectorAll('a, .scrolls')];
    const before = stops().map((stop) => [stop.scrollLeft, stop === document.activeElement]);
    byId(part.id).replaceChildren(...part.childNodes);
    stops().slice(0, before.length).forEach((stop, i) => {
      stop.scrollLeft = before[i][0];
      if (before[i][1]) stop.focus({ preventScroll: true });
    });
  }
  if (changed.length > 0) paint();
  return changed.length > 0;
}

// ---- What a team sees ----

async function ask(path, options = {}) {
  const response = await fetch(`api/${path}`, { ...options, headers: { Authorization: `Bearer ${token}` } });
  if (response.ok) return response;
  if (response.status === 401) signOut();
  const refusal = await response.json().catch(() => ({ error: `the server answered ${response.status}` }));
  throw new Error(refusal.error);
}

/** Makes a handler that tells the reader what went wrong. */
const telling = (action) => async (event) => {
  event?.preventDefault();
  try {
    await action();
  } catch (error) {
    say(`That failed: ${error.message}.`, true);
  }
};

async function save(upload, name) {
  const source = await (await ask(`attempts/${upload}/${encodeURIComponent(name)}`)).blob();
  html('a', { href: URL.createObjectURL(source), download: name }).click();
}

function state({ verdict, summary, place, paused }) {
  if (verdict) return html('b', { class: { passed: '', skipped: 'skip' }[verdict] ?? 'failure' }, verdict === 'passed' ? `passed, ${summary}` : verdict);
  const words = paused ? `judging is paused; place ${place} in the queue` : `place ${place} in the queue`;
  return html('b', { class: 'skip' }, words);
}

function attemptRow(attempt) {
  const { id, attempt: number, file, files = [], left_out: leftOut = [], problem, reason, feedback } = attempt;
  return html('details', { id: `attempt-${id}-${number}-${problem}` },
    html('summary', {}, html('span', {}, [problem, file].filter(Boolean).join(': ')), state(attempt), time(attempt.submitted)),
    reason && !feedback?.includes(reason) && html('p', {}, reason),
    leftOut.length > 0 && html('p', {}, `Left out: ${leftOut.join(', ')}. An upload counts with one entry for a problem, and the files that it needs.`),
    feedback && html('pre', { tabindex: 0 }, feedback),
    html('p', {}, files.map((name) => [html('button', { class: 'link', click: telling(() => save(id, name)) }, `Save ${name}`), ' '])));
}

async function refreshAttempts() {
  const asker = token;
  const text = await (await ask('attempts')).text();
  if (text === listed || asker !== token) return;
  listed = text;
  const attempts = JSON.parse(text);
  const wasWaiting = isWaiting;
  isWaiting = attempts.some((attempt) => !attempt.verdict);
  if (wasWaiting && !isWaiting) say(`${attempts.at(-1).file} is judged: ${attempts.at(-1).verdict}.`);

  const opened = [...document.querySelectorAll('details[open]')].map((row) => row.id);
  const focused = document.activeElement.closest('details')?.id;
  byId('attempts').replaceChildren(...attempts.reverse().map(attemptRow));
  for (const id of opened) byId(id)?.setAttribute('open', '');
  byId(focused)?.querySelector('summary').focus({ preventScroll: true });
}

async function signIn() {
  const { team, alias, deadline } = await (await ask('team')).json();
  localStorage.setItem(tokenKey, token);
  byId('who').replaceChildren(html('span', {}, 'You are ', html('b', {}, team), alias && `, on the board ${alias}`, '.',
    deadline && [' Your own deadline is ', time(deadline), '.']));
  byId('sign-in').hidden = true;
  byId('team').hidden = false;
  say('');
  await refreshAttempts();
}

function signOut() {
  localStorage.removeItem(tokenKey);
  [token, listed, isWaiting] = [null, '', false];
  byId('sign-in').hidden = false;
  byId('team').hidden = true;
  byId('attempts').replaceChildren();
  byId('sign-in').elements.token.focus();
  say('');
}

byId('sign-in').addEventListener('submit', telling(async () => {
  token = encodeURIComponent(byId('sign-in').elements.token.value.trim());
  byId('sign-in').reset();
  await signIn();
  byId('upload').elements.file.focus();
}));
byId('sign-out').addEventListener('click', signOut);
byId('upload').addEventListener('submit', telling(async () => {
  if (isSending) return;
  isSending = true;
  say('Sending…');
  const answer = await ask('attempts', { method: 'POST', body: new FormData(byId('upload')) }).finally(() => { isSending = false; });
  const { file } = await answer.json();
  byId('upload').reset();
  say(`${file} is stored, and will be judged.`);
  isWaiting = true;
  await refreshAttempts();
}));

// ---- Keeping up ----

/** A hidden tab asks for nothing, and a team that waits for nothing seldom asks for its attempts. */
async function poll(count) {
  try {
    if (!document.hidden) {
      const changed = await refreshPage();
      lastUpdate = new Date();
      byId('updated').className = 'caption';
      byId('updated').textContent = `Updated at ${lastUpdate.toLocaleTimeString()}.`;
      if (token && (changed || isWaiting || count % 5 === 0)) await telling(byId('team').hidden ? signIn : refreshAttempts)();
    }
  } catch {
    byId('updated').className = 'caption failure';
    byId('updated').textContent = `The server does not answer. Last updated at ${lastUpdate.toLocaleTimeString()}.`;
  }
  setTimeout(poll, 3000, count + 1);
}

byId('url').textContent = new URL('.', location).href.slice(0, -1);
window.addEventListener('resize', paint);
paint();
poll(0);
