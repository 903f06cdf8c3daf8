if obj.status.phase == "Ready" then
  return {status = "Healthy"}
end
return {status = "Progressing"}
