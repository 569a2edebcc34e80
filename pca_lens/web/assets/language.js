// Screen readers choose their voice by this, and Streamlit always writes "en".
export default function ({ data }) {
  document.documentElement.lang = data;
}
