// The choice between the light and the dark theme. It is stored in a cookie, because `localStorage` is separate for
// each port and `oclkit ui` listens on a new port in every run.
const COOKIE_NAME = 'oclkit-theme';
const COOKIE_LIFETIME_SECONDS = 365 * 24 * 60 * 60;

const { style } = document.documentElement;

export function restoreTheme(): void {
  style.colorScheme = RegExp(`(?:^|; )${COOKIE_NAME}=(light|dark)`).exec(document.cookie)?.[1] ?? '';
}

export function switchTheme(): void {
  const isDark = style.colorScheme ? style.colorScheme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  style.colorScheme = isDark ? 'light' : 'dark';
  document.cookie = `${COOKIE_NAME}=${style.colorScheme}; max-age=${COOKIE_LIFETIME_SECONDS}; path=/; samesite=strict`;
}
