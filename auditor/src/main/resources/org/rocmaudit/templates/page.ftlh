<#-- The frame of every page, and the smallest parts. -->

<#--
  A self-contained page. Its policy allows only its own style and script, and nothing from the network.
  rocm-audit recognises its own pages by their first four lines, so those keep their line breaks.
-->
<#macro frame title script=assets.script>
  <!DOCTYPE html>
  <html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
  <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src '${assets.style.hash}'; script-src '${script.hash}'">
  <title>rocm-audit: ${title}</title>
  <style>${assets.style.content?no_esc}</style></head><body>
  <#nested>
  <script>${script.content?no_esc}</script></body></html>
</#macro>

<#macro heading summary>
  <h1>rocm-audit</h1>
  <p><@spans summary/>
    <#nested>
  </p>
</#macro>

<#-- A list of Span. The directive "t" drops a line's break, which would show as a space. -->
<#macro spans all>
  <#list all as span>
    <#if span.kind == "code"><code>${span.text}</code><#t>
    <#elseif span.kind == "bold"><b>${span.text}</b><#t>
    <#elseif span.kind == "date"><time>${span.text}</time><#t>
    <#else>${span.text}<#t>
    </#if>
  </#list>
</#macro>

<#macro link to><a href="${to.href}">${to.text}</a></#macro>
