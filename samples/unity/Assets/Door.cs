using UnityEngine;

public class Door : MonoBehaviour
{
    static readonly int OpenId = Animator.StringToHash("Open");

    [SerializeField] Animator animator;

    public void Knock() => animator.SetTrigger("Knock");

    public void SetOpen(bool isOpen) => animator.SetBool(OpenId, isOpen);
}
